import { openItems } from "../../../workers/monster/backlog.ts";
import { capsOf } from "../../../workers/monster/caps.ts";
import type { MissionContext } from "../../../workers/mission.ts";
import { GIVE_UP, refuse } from "../tool.ts";

/** The monster's settings bind an agent too. `staged` holds the types of the Claim's earlier outputs. */
export function checkCaps(context: MissionContext, type: string, staged: readonly string[]): void {
  const caps = capsOf(context);
  const count = (wanted: string): number => staged.filter((other) => other === wanted).length;
  const fixes = openItems(context.items, "pull_request").length + count("create_pull_request");
  const issues = openItems(context.items, "issue").length + count("create_issue") - count("close_issue");

  if ((type === "create_issue" || type === "create_pull_request") && fixes + issues >= caps.open)
    refuse(`No more than ${caps.open} of the monster's items may be open`, GIVE_UP);
  if (type === "create_pull_request" && fixes >= caps.openFixes)
    refuse(`No more than ${caps.openFixes} fixes may be open here`, GIVE_UP);
  // Where no agent is set up, delivery skips the assignment and says so.
  if (type === "assign_to_agent" && context.capabilities.agents && count(type) >= caps.assignments)
    refuse(`No more than ${caps.assignments} issues may be assigned in a day`, GIVE_UP);
}
