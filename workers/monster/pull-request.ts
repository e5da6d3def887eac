import { Type } from "@sinclair/typebox";
import type { Diagnostic } from "../../checkout/scan/result.ts";
import type { IntentOf } from "../../plans/intents.ts";
import { matches } from "../../plans/schema.ts";
import type { MissionContext } from "../mission.ts";
import { openItems, type Backlog } from "./backlog.ts";
import { capsOf } from "./caps.ts";
import { LOCK_IN } from "./config/lock-in.ts";
import type { ConfigProposals } from "./config/proposals.ts";
import { DailyFix } from "./daily-fix/propose.ts";
import type { TriedFixes } from "./daily-fix/tried-fixes.ts";
import type { Debt } from "./debt.ts";
import { groundsOf, type Grounds } from "./grounds.ts";
import { roomForIssues } from "./issues.ts";

/** The day's one pull request, if there is any: a change of config, a fix or a lock-in. */
export interface PullRequestPlan {
  intent?: IntentOf<"create_pull_request">;
  /** The evidence ids of a fix's findings. */
  assigned: string[];
  /** All that a fix removes, side effects included. */
  removed?: ReadonlySet<Diagnostic>;
  grounds?: Grounds;
  /** Why no fix could be made. */
  refusal?: string;
  awaitingFix: Set<Diagnostic>;
  awaitingConfig: Set<Diagnostic>;
}

/** A change of config goes before a fix, unless the fix removes this many times as much. */
const FIX_FIRST_RATIO = 20;
/** A lock-in waits for a day with no fix, but not behind more pull requests than this. */
const LOCK_IN_TURN = 6;

/** `backlog.covered` then holds what today's fix takes, and what waits for the config. */
export async function planPullRequest(
  context: MissionContext,
  debt: Debt,
  backlog: Backlog,
  { config, tried }: { config: ConfigProposals; tried: TriedFixes },
): Promise<PullRequestPlan> {
  // The findings of a proposal that fails its scan today are free again tomorrow.
  const awaitingConfig = config.awaiting();
  // Covered for issues too, they would rule their files out of the fix, and the rest of those files would get issues.
  for (const finding of awaitingConfig) backlog.covered.pull_request.add(finding);
  const fix = new DailyFix(context, debt, backlog, tried);
  const fixKeys = openItems(context.items, "pull_request").map(({ key }) => key);
  const hasRoom = hasRoomForOne(context);
  if (hasRoom || (context.capabilities.issues && roomForIssues({ context, fixKeys }) > 0))
    await fix.tryNewFindings();
  const chosen = hasRoom ? await choose(context, backlog, config, fix) : {};
  return { assigned: [], ...chosen, awaitingFix: fix.awaiting(), awaitingConfig };
}

async function choose(
  { items, source, commit }: MissionContext,
  { covered, steering }: Backlog,
  config: ConfigProposals,
  fix: DailyFix,
): Promise<Partial<PullRequestPlan>> {
  const { rules = [], findings = [] } = fix.bestBatch() ?? {};
  const isAskedFor = rules.some((rule) => steering.next.includes(rule));
  const latest = items.filter(({ kind }) => kind === "pull_request").slice(-LOCK_IN_TURN);
  const isLockInsTurn = latest.length === LOCK_IN_TURN && latest.every(({ key }) => key.startsWith("debt:"));
  const urgent = config
    .due(items)
    .filter((one) =>
      one.topic === LOCK_IN ? isLockInsTurn : one.findings.length * FIX_FIRST_RATIO >= findings.length,
    );
  const first = isAskedFor ? undefined : await config.propose(urgent);
  if (first) return { intent: first };

  const outcome = await fix.propose();
  if (outcome.kind === "proposed") {
    for (const finding of outcome.findings) covered.pull_request.add(finding);
    return {
      intent: outcome.intent,
      assigned: outcome.assigned,
      removed: new Set(outcome.findings),
      grounds: await groundsOf(outcome.versions, source.root, commit),
    };
  }
  const refusal = outcome.kind === "refused" ? outcome.reason : undefined;
  return { intent: await config.propose(config.due(items)), refusal };
}

const Dated = Type.Object({ date: Type.String() });

function hasRoomForOne(context: MissionContext): boolean {
  const { items, date } = context;
  const caps = capsOf(context);
  const open = openItems(items, "pull_request").length;
  const proposedToday = items.some(
    ({ kind, data }) => kind === "pull_request" && matches(Dated, data) && data.date === date,
  );
  return !proposedToday && open < caps.openFixes && open + openItems(items, "issue").length < caps.open;
}
