import { Type, type Static } from "@sinclair/typebox";
import { sha256 } from "../../../plans/hash.ts";
import { limits, type IntentOf } from "../../../plans/intents.ts";
import { matches } from "../../../plans/schema.ts";
import { shorten } from "../../../prompts/markdown.ts";
import { render } from "../../../prompts/render.ts";
import type { MissionContext } from "../../mission.ts";
import { checks } from "../checks.ts";
import type { RuleFinding } from "../finding.ts";
import type { Rechecked } from "./filed.ts";
import type { Cluster } from "./from-scan.ts";
import { linked } from "./issues.ts";

const KEY = "rule-review";

const Note = Type.Object({ rule: Type.String(), what: Type.String(), code: Type.String() });
type Note = Static<typeof Note>;

/** The notes are kept with the discussion, because a day examines only some rules. */
const DiscussionData = Type.Object({
  version: Type.Literal(1),
  notes: Type.Array(Note),
  digest: Type.String(),
});

export interface Review {
  minor: RuleFinding[];
  /** Whether an earlier note on a rule still stands: the rule exists, and was not examined again today. */
  stillStands(rule: string): boolean;
  clusters: Cluster[];
  filed: Rechecked[];
}

const noteOn = ({ rule, check, variation, code }: RuleFinding): Note => ({
  rule,
  what: `${checks[check].headline} (${variation.replaceAll("-", " ")})`,
  code: shorten(code, 140),
});

/** Undefined unless it would say something that the last one did not. */
export function discussionFor(
  context: MissionContext,
  { minor, stillStands, clusters, filed }: Review,
): IntentOf<"create_discussion"> | undefined {
  const last = context.items
    .filter(({ kind, key }) => kind === "discussion" && key === KEY)
    .sort((a, b) => b.number - a.number)[0];
  if (last?.state === "rejected" || last?.state === "expired") return undefined;
  const earlier = matches(DiscussionData, last?.data) ? last.data : undefined;

  const notes = [...minor.map(noteOn), ...(earlier?.notes ?? []).filter(({ rule }) => stillStands(rule))];
  while (Buffer.byteLength(JSON.stringify(notes)) > limits.dataBytes - 200) notes.pop();
  notes.sort((a, b) => a.rule.localeCompare(b.rule, "en"));
  const fixed = filed
    .filter(({ item, status }) => item.state === "open" && status === "fixed")
    .map(({ item }) => item);

  const isEmpty = notes.length + clusters.length + fixed.length === 0;
  const reasons = clusters.map(({ rule, reasons }) => [rule, reasons.map(({ reason }) => reason)]);
  const digest = sha256(
    JSON.stringify([notes.map(({ rule, what }) => rule + what), reasons, fixed.map(({ number }) => number)]),
  ).slice(0, 16);
  if (digest === earlier?.digest || (isEmpty && last?.state !== "open")) return undefined;

  const shown = clusters.map((cluster) => ({
    ...cluster,
    reasons: cluster.reasons.map((place) => ({
      ...linked(context, place),
      reason: shorten(place.reason, 200),
    })),
  }));
  return {
    type: "create_discussion",
    key: KEY,
    title: "ESLint rule review: gaps and disabled rules",
    body: render("refiner/discussion", { notes, clusters: shown, fixed, isEmpty }),
    data: { version: 1, notes, digest },
  };
}
