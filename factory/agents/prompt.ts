import type { ClaimMember } from "../../plans/assignment.ts";
import { contractFor } from "../../plans/intent-checks.ts";
import { shorten } from "../../prompts/markdown.ts";
import { render } from "../../prompts/render.ts";
import { proposalsFor } from "./claim-calls.ts";
import type { DispatcherSession, WorkerSession } from "./session.ts";

const MOST_ITEMS = 200;
const LONGEST_TEXT = 4000;

/** JSON escapes every line break, so no text inside can begin a line, let alone end its block. */
const asData = (value: unknown): string =>
  JSON.stringify(value, null, 1).replace(/[\u0085\u2028\u2029]/g, " ");

export function workerPrompt(session: WorkerSession, mission = "agents/declared"): string {
  const { assignment, declaration, items, memory } = session.briefing;
  const { profile, instructions } = declaration;
  const byHandle = (valueOf: (claim: ClaimMember) => unknown): string =>
    asData(Object.fromEntries(assignment.claims.map((claim) => [claim.handle, valueOf(claim)])));
  const findings = (claim: ClaimMember): object => ({
    summary: session.builtIn[claim.handle]?.summary,
    proposals: proposalsFor(session, claim).map(preview),
  });

  return render("agents/worker", {
    profile,
    instructions,
    mission: render(mission, {}),
    isBatch: assignment.claims.length > 1,
    assignment: asData(assignment),
    contracts: byHandle((claim) => contractFor(claim, declaration)),
    builtIn: Object.keys(session.builtIn).length > 0 && byHandle(findings),
    items: asData(
      items.slice(-MOST_ITEMS).map(({ number, kind, state, title }) => ({ number, kind, state, title })),
    ),
    memory: asData(memory),
  });
}

function preview(intent: object, index: number): object {
  const shown = Object.entries(intent)
    .filter(([field]) => field !== "data")
    .map(([field, value]) => [field, typeof value === "string" ? shorten(value, LONGEST_TEXT) : value]);
  return { number: index + 1, ...Object.fromEntries(shown) };
}

export function dispatcherPrompt({ dispatcher, plan }: DispatcherSession): string {
  const { name, instructions, pool, maxDispatches } = dispatcher;
  const request = JSON.stringify({ pool, max_claims: maxDispatches, max_dispatches: maxDispatches });
  return render("agents/dispatcher", { name, instructions, request, plan: asData(plan) });
}
