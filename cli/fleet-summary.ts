import type { DayPlan } from "../factory/control/day-plan.ts";
import type { FleetPlan } from "../factory/control/orchestrator.ts";
import { targetOf } from "../factory/control/route.ts";
import { modeOf } from "../plans/envelope.ts";
import { workId } from "../factory/queue/ids.ts";
import { codeBlock, plural } from "../prompts/markdown.ts";
import { columns } from "./columns.ts";
import type { Reply } from "./command.ts";
import { dayReply, type Day } from "./day-summary.ts";

/** A step summary may hold 1 MiB. */
const MAX_SUMMARY_LINES = 4000;

interface Decisions {
  selected: { repository: string; reason: string }[];
  skipped: { repository?: string; profile?: string; reason: string }[];
  dispatches: { work_id: string; repository: string; profile: string; mode: string }[];
}

function decisionsOf(plans: readonly (DayPlan | FleetPlan)[]): Decisions {
  const verdicts = plans.flatMap((plan) => ("selection" in plan ? plan.selection.verdicts : []));
  const repositories = (wanted: boolean): Decisions["selected"] =>
    verdicts
      .filter(({ selected }) => selected === wanted)
      .map(({ candidate, reason }) => ({ repository: candidate.identity.repository, reason }));
  const ownNodes = plans.flatMap((plan) => ("selection" in plan ? [] : plan.nodes));
  const own = ownNodes.slice(0, 1).map(({ payload }) => ({
    repository: targetOf(payload),
    reason: "no fleet is set up, so it serves itself",
  }));
  const workers = plans.flatMap(({ skippedWorkers }) =>
    skippedWorkers.map(({ profile, summary }) => ({ profile, reason: summary })),
  );
  return {
    selected: [...own, ...repositories(true)],
    skipped: [...workers, ...repositories(false)],
    dispatches: plans
      .flatMap(({ nodes }) => nodes)
      .map((node) => ({
        work_id: workId(node),
        repository: targetOf(node.payload),
        profile: node.worker_profile,
        mode: modeOf(node.payload),
      })),
  };
}

function describe(date: string, { selected, skipped, dispatches }: Decisions): string[] {
  const section = (heading: string, rows: string[][]): string[] =>
    rows.length > 0 ? ["", `${heading}:`, ...columns(rows, "  ")] : [];
  return [
    `Plan for ${date}: ${plural(dispatches.length, "dispatch", "dispatches")}.`,
    ...section(
      "Selected",
      selected.map(({ repository, reason }) => [repository, reason]),
    ),
    ...section(
      "Dispatches",
      dispatches.map(({ repository, profile, mode }) => [repository, profile, mode]),
    ),
    ...section(
      "Skipped",
      skipped.map(({ repository, profile, reason }) => [repository ?? profile ?? "", reason]),
    ),
  ];
}

/** Every selection, skip and dispatch with its reason, and with `day`, what came of them. */
export function fleetReply(date: string, plans: readonly (DayPlan | FleetPlan)[], day?: Day): Reply {
  const decisions = decisionsOf(plans);
  const outcome = day && dayReply(day);
  return {
    json: { date, dry_run: !day, ...decisions, ...(outcome?.json as object) },
    text: () =>
      [...describe(date, decisions), "", outcome?.text() ?? "This was a dry run. Nothing was changed."].join(
        "\n",
      ),
    exitCode: outcome?.exitCode,
  };
}

/** The same for a run's summary. In a code block, no name links to its repository. */
export function planMarkdown(date: string, plans: readonly (DayPlan | FleetPlan)[]): string {
  const lines = describe(date, decisionsOf(plans));
  const rest = lines.length - MAX_SUMMARY_LINES;
  const shown =
    rest > 0
      ? [...lines.slice(0, MAX_SUMMARY_LINES), `… and ${rest} more; see orchestrate --dry-run.`]
      : lines;
  return codeBlock(shown.join("\n"), "text");
}
