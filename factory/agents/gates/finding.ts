import type { IntentOf } from "../../../plans/intents.ts";
import { render } from "../../../prompts/render.ts";
import type { MissionContext } from "../../../workers/mission.ts";
import { filedFindings, type IssueData } from "../../../workers/refiner/day/filed.ts";
import { keyOf, MOST_OPEN } from "../../../workers/refiner/day/issues.ts";
import { rerunFindings } from "../../../workers/refiner/refine.ts";
import { AgentReproducer } from "../output-schemas.ts";
import { checkArguments, GIVE_UP, refuse } from "../tool.ts";
import type { Draft } from "./gate.ts";

/** A finding is filed only if it reproduces, and is stored so that later days can run it again. */
export async function gateFinding(
  context: MissionContext,
  { reproducer: given, ...draft }: Draft,
  stagedIssues: number,
): Promise<IntentOf<"create_issue">> {
  const issue = draft as IntentOf<"create_issue">;
  if (given === undefined) {
    // A producer's own Work can ask for what no snippet shows, such as a review of wording.
    if (context.claim.work.factory_date === undefined)
      return { ...issue, body: render("agents/finding", issue) };
    refuse(
      "A finding needs a reproducer",
      "Pass `reproducer`, after trying it with rerun_finding. Put what you cannot reproduce in the discussion.",
    );
  }

  const filed = filedFindings(context.items);
  if (filed.filter(({ item }) => item.state === "open").length + stagedIssues >= MOST_OPEN)
    refuse(`No more than ${MOST_OPEN} findings may be open`, GIVE_UP);

  const reproducer = checkArguments(AgentReproducer, given);
  const [rerun] = await rerunFindings(await context.checkout(), context.settings.scan, [reproducer]);
  if (rerun?.status !== "reproduces") {
    refuse(
      `The finding does not reproduce${rerun && "reason" in rerun ? `: ${rerun.reason}` : ""}`,
      "Correct the reproducer, or give the finding up with report_incomplete.",
    );
  }

  const { rule, code } = reproducer;
  const { check, cause, observed, enabled } = rerun;
  const key = keyOf({ rule, check, cause });
  // As for the built-in engine, two findings of one check in one rule count as one bug until it is dealt with.
  const twin = filed.find(
    ({ item, reproducer: other }) =>
      item.key === key ||
      (other.rule === rule && (other.code === code || (other.check === check && item.state !== "completed"))),
  );
  if (twin) refuse(`This finding, or one like it, was filed already as ${twin.item.location}`, GIVE_UP);

  const data: IssueData = { version: 1, enabled, reproducer: { ...reproducer, check } };
  return {
    ...issue,
    key,
    data: JSON.parse(JSON.stringify(data)),
    body: render("agents/finding", { ...issue, rule, code, observed }),
  };
}
