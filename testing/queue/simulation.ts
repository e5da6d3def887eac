import { activate } from "../../factory/dispatch/activate.ts";
import { reconcile } from "../../factory/dispatch/reconcile.ts";
import type { Session } from "../../factory/dispatch/session.ts";
import { settle } from "../../factory/dispatch/settle.ts";
import type { NativeRun } from "../../factory/hosts/runs.ts";
import { workId } from "../../factory/queue/ids.ts";
import { FactoryError } from "../../plans/errors.ts";
import { NOTHING_TO_DO } from "../../plans/staged.ts";
import { cohort, completed, dispatch, node, policyOf } from "./fixtures.ts";
import { Invariants } from "./invariants.ts";
import { READ_LAG_MS, World, type Fault } from "./world.ts";

const CALM_ROUNDS = 12;

/** Runs real dispatchers, workers and reconcilers one step at a time, in an order that only the seed decides. */
class Simulation extends World {
  readonly invariants = new Invariants(this);
  readonly struck = new Map<string, number>();
  private readonly waiting: { runId: string; wakeAt: number; resume(): void }[] = [];
  private faultRate: number;

  constructor(private seed: number) {
    super();
    this.faultRate = this.pick([0.01, 0.03, 0.1]);
    this.checkpointAfter = this.pick([8, 20, 200]);
  }

  /** A Weyl sequence through an integer mixer. */
  random(): number {
    this.seed = (this.seed + 0x9e3779b9) | 0;
    const mixed = Math.imul(this.seed ^ (this.seed >>> 16), 0x21f0aaad);
    const again = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((again ^ (again >>> 15)) >>> 0) / 2 ** 32;
  }

  pick<Choice>(choices: readonly Choice[]): Choice {
    return choices[Math.floor(this.random() * choices.length)] as Choice;
  }

  override step(runId: string, ms = 0): Promise<void> {
    const wakeAt = this.now + ms + this.pick([1, 10, 100, 1000]);
    return new Promise((resume) => this.waiting.push({ runId, wakeAt, resume }));
  }

  override strikes(fault: Fault | "crash" | "bad_output" | "forged_run"): boolean {
    const rate = this.faultRate * (fault === "crash" ? 0.3 : 1);
    if (this.random() >= rate) return false;
    this.struck.set(fault, (this.struck.get(fault) ?? 0) + 1);
    return true;
  }

  override lag(): number {
    return this.pick([0, READ_LAG_MS / 2, READ_LAG_MS]);
  }

  override changed(launched?: NativeRun): void {
    this.invariants.check(launched);
    if (!launched) return;
    this.spawn(launched, (session) => this.work(session));
    // Someone starts the same workflow by hand, with a copy of the assignment.
    if (this.strikes("forged_run")) {
      this.spawn(this.startRun(launched.workflow, this.runs.get(launched.id)?.assignment), (session) =>
        this.work(session),
      );
    }
  }

  spawn(run: NativeRun, body: (session: Session) => Promise<unknown>): void {
    this.step(run.id, this.pick([0, 0, 2000, 8000]))
      .then(() => body(this.session(run)))
      .then(
        () => this.endRun(run.id),
        (error: unknown) => {
          const expected =
            error instanceof FactoryError
              ? error.code === "invalid_assignment"
              : this.struck.has((error as Error).message);
          if (!expected) this.invariants.violations.push(`unexpected error: ${(error as Error).stack}`);
          this.endRun(run.id, "failure");
        },
      );
  }

  private async work(session: Session): Promise<void> {
    const run = this.runs.get(session.host.run.id);
    const { assignment } = await activate(session.host, session.ledger, run?.assignment);
    this.invariants.activated(assignment);
    const staged = completed(assignment, [`shared by ${assignment.worker_profile}`]);
    for (const finish of staged.finishes) {
      if (this.strikes("bad_output"))
        staged.intents.push({ type: "forbidden", claim_handle: finish.claim_handle });
      if (this.random() < 0.1) Object.assign(finish, { outcome: "cancelled", reason: NOTHING_TO_DO });
    }
    await this.step(session.host.run.id);
    if (run) run.staged = staged;
    // Otherwise it works like the local host, where a dispatcher settles.
    if (this.random() < 0.5) await settle({ ...session, dispatchId: assignment.dispatch_id, staged });
  }

  /** Until every process has ended or been killed. */
  async drain(): Promise<void> {
    for (;;) {
      await new Promise(setImmediate);
      const next = this.waiting.sort((a, b) => a.wakeAt - b.wakeAt).shift();
      if (!next) return;
      this.now = Math.max(this.now, next.wakeAt);
      if (this.strikes("crash")) this.endRun(next.runId, this.pick(["cancelled", "failure"]));
      else next.resume();
    }
  }

  calm(): void {
    this.faultRate = 0;
  }
}

/** One schedule. Gives the promises that were broken, and how often each fault struck. */
export async function simulate(
  seed: number,
): Promise<{ violations: string[]; struck: Map<string, number>; commits: number }> {
  const world = new Simulation(seed);
  const policy = policyOf({
    concurrency: world.pick([2, 3]),
    profiles: { x: { max_claims: world.pick([1, 2]) } },
  });
  const first = cohort(0, ["x"]);
  const after = first.map((work) => ({ kind: "work" as const, work_id: workId(work) }));
  const nodes = [
    ...first,
    ...world.pick([cohort(1, ["x"]), [node("next", { worker_profile: "y", depends_on: after })]]),
  ];
  const dispatcher = (session: Session): Promise<unknown> => dispatch(session, nodes, { policy });

  for (const body of [dispatcher, dispatcher, reconcile, world.pick([dispatcher, reconcile])]) {
    world.spawn(world.startRun("dispatcher"), body);
  }
  await world.drain();
  world.now += world.pick([0, 60_000]);
  for (const body of [dispatcher, reconcile]) world.spawn(world.startRun("dispatcher"), body);
  await world.drain();

  world.calm();
  for (let round = 0; round < CALM_ROUNDS && !world.invariants.isSettled(nodes.length); round++) {
    world.now += 60_000;
    world.spawn(world.startRun("dispatcher"), dispatcher);
    await world.drain();
  }
  const { violations } = world.invariants;
  if (!world.invariants.isSettled(nodes.length)) violations.push("no progress once faults had stopped");
  return { violations, struck: world.struck, commits: world.commits.length };
}
