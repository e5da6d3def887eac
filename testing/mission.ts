import { readSettings } from "../checkout/settings.ts";
import { headCommit, openRepository } from "../checkout/repository.ts";
import type { Briefing } from "../plans/briefing.ts";
import { buildDailyPlan } from "../plans/daily-plan.ts";
import { stagedProblems } from "../plans/intent-checks.ts";
import { runMission } from "../workers/claim-loop.ts";
import type { Mission, MissionOutcome } from "../workers/mission.ts";
import { readDeclaration } from "../workflows/declarations.ts";

/** Runs one mission on a real repository, without a ledger, and holds its intents to the contract. */
export async function tryMission(
  mission: Mission,
  profile: string,
  root: string,
  { date = "2027-01-01", ...overrides }: Partial<Briefing> & { date?: string } = {},
): Promise<MissionOutcome> {
  const source = await openRepository(root);
  const declaration = await readDeclaration(root, profile);
  const repository = { host: "local", repository: "acme/widgets", repository_id: "1" };
  const work = buildDailyPlan(date, repository, [declaration])[0]?.payload ?? {};
  const claim = { handle: "h1", claim_id: "c_1", work_id: `work-${date}`, work, result_refs: [] };
  const ids = { dispatch_id: "d_1", request_id: "r_1", commit_id: "q_1", policy_epoch: "e_1" };
  const briefing: Briefing = {
    assignment: { version: 3, ...ids, pool: "default", worker_profile: profile, claims: [claim] },
    declaration,
    repository,
    capabilities: { issues: true, pullRequests: true, discussions: true, agents: false },
    items: [],
    memory: [],
    ...overrides,
  };
  const workplace = {
    source,
    commit: await headCommit(source),
    settings: await readSettings(root),
    progress() {},
  };
  const outcome = await runMission(mission, briefing, claim, { ...workplace, today: date });
  const problems =
    outcome.kind === "completed" ? stagedProblems(briefing.declaration, claim, outcome.intents) : [];
  if (problems.length > 0)
    throw new Error(`Delivery would refuse this mission's intents: ${problems.join("; ")}`);
  return outcome;
}
