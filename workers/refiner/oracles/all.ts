import type { Check } from "../checks.ts";
import { behaviourChange } from "./behaviour.ts";
import { capturedName, unbindingFix } from "./bindings.ts";
import { droppedCall, unawaitedCallback } from "./calls.ts";
import { changedFix, lostReport, newReport } from "./changes.ts";
import { lostComment } from "./comments.ts";
import { throws } from "./crash.ts";
import { endlessFix, unparsableFix } from "./fix-passes.ts";
import { regroupingFix } from "./grouping.ts";
import { droppedValue, lossyFix } from "./lossy-fix.ts";
import { brokenMessage } from "./message.ts";
import type { Oracle } from "./oracle.ts";
import { changedPattern } from "./patterns.ts";
import { duplicateReport, extraReport, missedReport } from "./verdict.ts";

/** A hang has no oracle: the watchdog sees it. */
export type OracleName = Exclude<Check, "hang">;

export const oracles: Record<OracleName, Oracle> = {
  throws,
  "unparsable-fix": unparsableFix,
  "regrouping-fix": regroupingFix,
  "unbinding-fix": unbindingFix,
  "behaviour-change": behaviourChange,
  "changed-pattern": changedPattern,
  "lossy-fix": lossyFix,
  "endless-fix": endlessFix,
  "extra-report": extraReport,
  "lost-comment": lostComment,
  "broken-message": brokenMessage,
  "captured-name": capturedName,
  "missed-report": missedReport,
  "dropped-value": droppedValue,
  "dropped-call": droppedCall,
  "unawaited-callback": unawaitedCallback,
  "duplicate-report": duplicateReport,
  "lost-report": lostReport,
  "new-report": newReport,
  "changed-fix": changedFix,
};

/** What must hold for any code at all. The other checks need a control, and a variation that asks for them. */
export const universalChecks: OracleName[] = [
  "throws",
  "unparsable-fix",
  "regrouping-fix",
  "unbinding-fix",
  "unawaited-callback",
  "endless-fix",
  "duplicate-report",
  "lost-comment",
  "broken-message",
  "captured-name",
];
