import type { DeliveryWriter, Delivery } from "../../factory/delivery/writer.ts";
import type { Session } from "../../factory/dispatch/session.ts";
import type { Host } from "../../factory/hosts/host.ts";
import type { NativeRun, Runs } from "../../factory/hosts/runs.ts";
import type { Branch } from "../../factory/queue/branch.ts";
import { CHECKPOINT_SUBJECT, LEDGER_FILE } from "../../factory/queue/format.ts";
import { ledgerOn } from "../../factory/queue/ledger.ts";
import type { QueueCommit } from "../../factory/queue/records.ts";
import type { Assignment } from "../../plans/assignment.ts";
import type { ItemState } from "../../plans/items.ts";

export type Fault =
  | "read_denied"
  | "swap_lost"
  | "swap_failed"
  | "swap_reply_lost"
  | "launch_rejected"
  | "launch_lost"
  | "launch_reply_lost"
  | "runs_unreadable"
  | "write_failed"
  | "write_reply_lost"
  | "readback_failed";

export const READ_LAG_MS = 5000;

/** A remote host and its git branch, in memory. Runs and items become visible late, as on GitHub. */
export class World {
  now = Date.UTC(2027, 0, 1);
  checkpointAfter?: number;
  readonly runs = new Map<
    string,
    NativeRun & { visibleAt: number; assignment?: Assignment; staged?: unknown }
  >();
  readonly writes: { claimId: string; key: string; visibleAt: number }[] = [];
  readonly readBack = new Set<string>();
  readonly items = new Map<number, ItemState>();
  /** Every commit that became durable, less the Checkpoints. */
  readonly commits: QueueCommit[] = [];
  /** Each happens once, at its next chance. */
  readonly faults: Fault[] = [];
  /** One for each git commit. */
  readonly trees: Map<string, Buffer>[] = [];

  /** Every call to the outside passes through here. A simulation interleaves and kills processes at these points. */
  async step(_runId: string, ms = 0): Promise<void> {
    this.now += ms;
  }

  strikes(fault: Fault): boolean {
    const index = this.faults.indexOf(fault);
    return index >= 0 && this.faults.splice(index, 1).length > 0;
  }

  lag(): number {
    return READ_LAG_MS;
  }

  /** Called after each launch, commit and write. */
  changed?(launched?: NativeRun): void;

  startRun(workflow: string, assignment?: Assignment): NativeRun {
    const id = String(this.runs.size + 1);
    const identity = { id, attempt: 1, workflow, principal: "bot", createdAt: this.now, repositoryId: "1" };
    const origin = { revision: "r1", event: "workflow_dispatch", dispatchId: assignment?.dispatch_id };
    const run = { ...identity, ...origin, assignment, visibleAt: this.now + this.lag() };
    this.runs.set(id, run);
    return run;
  }

  endRun(runId: string, conclusion = "success", staged?: unknown): void {
    const run = this.runs.get(runId);
    if (run) Object.assign(run, { ended: { conclusion, at: this.now }, staged: staged ?? run.staged });
  }

  /** What one process sees. */
  session(run = this.startRun("dispatcher"), branch = this.branch(run.id)): Session {
    const clock = { now: () => this.now, sleep: (ms: number) => this.step(run.id, ms) };
    const host = {
      repository: { host: "github.test", repository: "acme/widgets", repository_id: "1" },
      run: { ...run },
      clock,
      runs: this.runsFor(run.id),
      tracker: { stateOf: async (_kind: string, number: number) => this.items.get(number) },
      readLagMs: READ_LAG_MS,
    } as unknown as Host;
    const ledger = ledgerOn(branch, { clock, checkpointAfter: this.checkpointAfter });
    return { host, ledger, writer: this.writer(run.id) };
  }

  private async call(runId: string, fault: Fault): Promise<void> {
    await this.step(runId);
    if (this.strikes(fault)) throw new Error(fault);
  }

  private branch(runId: string): Branch {
    const tip = (): string | undefined => (this.trees.length > 0 ? String(this.trees.length - 1) : undefined);
    return {
      tip: () => this.call(runId, "read_denied").then(tip),
      read: async (commit, paths) => paths.map((file) => this.trees[Number(commit)]?.get(file)),
      list: async (commit, folder) =>
        [...(this.trees[Number(commit)]?.keys() ?? [])]
          .filter((file) => file.startsWith(`${folder}/`))
          .map((file) => file.slice(folder.length + 1)),
      fetch: async () => {},
      tidy: async () => {},
      swap: async ({ parent, files, message }) => {
        await this.call(runId, "swap_failed");
        if (parent !== tip() || this.strikes("swap_lost")) return undefined;
        const tree = new Map(this.trees.at(-1));
        for (const [file, content] of Object.entries(files)) {
          if (content === null) tree.delete(file);
          else tree.set(file, Buffer.isBuffer(content) ? content : Buffer.from(content));
        }
        const before = this.trees.at(-1)?.get(LEDGER_FILE) ?? Buffer.alloc(0);
        const after = tree.get(LEDGER_FILE) ?? Buffer.alloc(0);
        const start = message.startsWith(CHECKPOINT_SUBJECT) ? after.indexOf("\n") + 1 : before.length;
        this.trees.push(tree);
        for (const line of after.toString("utf8", start).split("\n").slice(0, -1))
          this.commits.push(JSON.parse(line));
        this.changed?.();
        const written = tip();
        await this.call(runId, "swap_reply_lost");
        return written;
      },
    };
  }

  private runsFor(runId: string): Runs {
    const read = (): Promise<void> => this.call(runId, "runs_unreadable");
    return {
      launch: async (assignment, { workflow }) => {
        await this.call(runId, "launch_lost");
        if (this.strikes("launch_rejected")) return { kind: "rejected", reason: "The workflow is disabled." };
        const run = this.startRun(workflow, assignment);
        this.changed?.(run);
        await this.call(runId, "launch_reply_lost");
        return { kind: "launched", runId: run.id };
      },
      get: (id) => read().then(() => this.runs.get(id)),
      staged: (id) => read().then(() => this.runs.get(id)?.staged),
      find: async (dispatchId, _route, sender) => {
        await read();
        const runs = [...this.runs.values()].filter(
          (run) => run.dispatchId === dispatchId && run.visibleAt <= this.now,
        );
        return { runs, conclusive: (this.runs.get(sender)?.ended?.at ?? Infinity) + READ_LAG_MS <= this.now };
      },
    };
  }

  /** Each intent is one write, named by its `key`. One of type `forbidden` fails the check. */
  private writer(runId: string): DeliveryWriter {
    const keysOf = ({ intents }: Delivery): string[] =>
      intents.flatMap((intent) => ("key" in intent ? String(intent.key) : []));
    const missing = (delivery: Delivery): string[] =>
      keysOf(delivery).filter(
        (key) => !this.writes.some((write) => write.key === key && write.visibleAt <= this.now),
      );
    return {
      check: async ({ intents }) =>
        intents.filter(({ type }) => type === "forbidden").map(() => "it is forbidden"),
      deliver: async (delivery) => {
        await this.call(runId, "readback_failed");
        for (const key of missing(delivery)) {
          await this.call(runId, "write_failed");
          this.writes.push({ claimId: delivery.claim.claim_id, key, visibleAt: this.now + this.lag() });
          this.changed?.();
          await this.call(runId, "write_reply_lost");
        }
      },
      readBack: async (delivery) => {
        await this.call(runId, "readback_failed");
        const keys = keysOf(delivery);
        if (missing(delivery).length > 0)
          return { kind: "missing", delivered: keys.length - missing(delivery).length };
        this.readBack.add(delivery.claim.claim_id);
        const outputs = keys.map((key) => ({
          id: key.slice(0, 200),
          type: "create_issue",
          title: key,
          location: key,
        }));
        return { kind: "verified", outputs, skipped: [] };
      },
    };
  }
}
