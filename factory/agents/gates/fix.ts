import { readOwners } from "../../../checkout/owners.ts";
import { groupBy } from "../../../plans/group-by.ts";
import type { IntentOf } from "../../../plans/intents.ts";
import { render } from "../../../prompts/render.ts";
import type { MissionContext } from "../../../workers/mission.ts";
import { availableGroups, nextPart, readBacklog } from "../../../workers/monster/backlog.ts";
import { capsOf } from "../../../workers/monster/caps.ts";
import { arrangeDebt, scopeKey } from "../../../workers/monster/debt.ts";
import { verifyFix } from "../../../workers/monster/fix/verify.ts";
import { fitsRecord, trackFiles, type ItemRecord } from "../../../workers/monster/record.ts";
import { refuse } from "../tool.ts";
import { UNDO, type Change } from "./change.ts";

type PullRequest = IntentOf<"create_pull_request">;

/** An agent's fix is verified like an autofix, and tracked like one. */
export async function gateAgentFix(
  context: MissionContext,
  draft: PullRequest,
  { copy, base, added, edited }: Change,
): Promise<PullRequest> {
  const { source, commit, settings, items, date, progress } = context;
  const { fixFiles } = capsOf(context);
  if (edited.length > fixFiles) refuse(`A fix may edit ${fixFiles} files`, "Fix fewer files.");
  const allowed = new Set(base.diagnostics.map(({ file }) => file));
  const verdict = await verifyFix(copy, [...added, ...edited], { commit, base, settings, allowed, progress });
  // Its description covers the whole change, so none of it may be left out.
  const [failed] = verdict.leftOut;
  if (failed) refuse(`The edit of ${failed.file} ${failed.reason}`, UNDO);
  if (verdict.kind === "refused") refuse(`The fix ${verdict.reason}`, "Correct it and call again.");

  const debt = arrangeDebt(base, await readOwners(source.root, commit));
  const backlog = await readBacklog(context, debt);
  // A fix that was turned down must not come back inside another.
  const settled = verdict.removed.find((finding) => backlog.covered.pull_request.has(finding));
  if (settled)
    refuse(`A fix of ${settled.ruleId} in ${settled.file} is open already, or was turned down`, UNDO);

  const available = availableGroups(debt, backlog, items, "pull_request");
  const byScope = groupBy(verdict.removed, ({ ruleId, file }) =>
    scopeKey({ rule: ruleId ?? "", owner: debt.ownerOf(file) }),
  );
  const [key, removed = []] = [...byScope].toSorted(([, a], [, b]) => b.length - a.length)[0] ?? [];
  const group = available.find((other) => scopeKey(other) === key);
  if (!group)
    refuse(
      "A fix for that rule and owner is open already, or was turned down",
      "Fix another rule's findings.",
    );

  const { rule, owner } = group;
  const files = trackFiles(debt, rule, removed);
  if (!fitsRecord(files)) refuse("The fix is too large for one review", "Fix fewer files.");
  const data: ItemRecord = {
    version: 1,
    rule,
    owner,
    part: nextPart(items, "pull_request", group),
    date,
    commit,
    files,
    pruned: verdict.pruned,
  };
  const checks = settings.monster?.checks ?? [];
  return {
    ...draft,
    key,
    data,
    patch: verdict.patch,
    body: render("agents/fix", { body: draft.body, removed: verdict.removed.length, checks }),
  };
}
