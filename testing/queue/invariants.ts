import type { NativeRun } from "../../factory/hosts/runs.ts";
import type { Operation } from "../../factory/queue/records.ts";
import type { Assignment } from "../../plans/assignment.ts";
import type { World } from "./world.ts";

/** Checks the queue's promises against what really happened. It shares no logic with replay. */
export class Invariants {
  readonly violations: string[] = [];
  private readonly seen = new Set<string>();
  private readonly owners = new Map<string, string>();
  private readonly completions = new Set<string>();
  private readonly finished = new Set<string>();
  /** With the bound run, once there is one. */
  private readonly reservations = new Map<string, string | undefined>();
  private commitsChecked = 0;
  private writesChecked = 0;

  constructor(private readonly world: World) {}

  check(launched?: NativeRun): void {
    const { commits, writes } = this.world;
    if (launched) this.once("a dispatch was launched twice", launched.dispatchId);
    for (const commit of commits.slice(this.commitsChecked))
      commit.operations.forEach((operation) => this.follow(operation));
    for (const { claimId, key } of writes.slice(this.writesChecked)) {
      this.require(this.completions.has(claimId), "a write came without a Completion");
      this.once("a write happened twice", key);
    }
    this.commitsChecked = commits.length;
    this.writesChecked = writes.length;
  }

  activated({ claims }: Assignment): void {
    for (const claim of claims) this.once("two runs worked on one Claim", claim.claim_id);
  }

  isSettled(works: number): boolean {
    return this.finished.size === works && this.reservations.size === 0;
  }

  private follow(operation: Operation): void {
    switch (operation.kind) {
      case "Work":
        return this.once("a Work was admitted twice", operation.work_id);
      case "Claim":
        this.require(!this.owners.has(operation.work_id), "a Work had two owners");
        this.owners.set(operation.work_id, operation.claim_id);
        this.reservations.set(operation.dispatch_id, undefined);
        return;
      case "Dispatch":
        if (operation.state === "bound") this.reservations.set(operation.dispatch_id, operation.run?.run_id);
        return;
      case "Completion":
        this.require(
          this.owners.get(operation.work_id) === operation.claim_id,
          "a Claim completed another's Work",
        );
        this.completions.add(operation.claim_id);
        return;
      case "ClaimCancellation":
        this.owners.delete(operation.work_id);
        return;
      case "Result":
        this.require(this.world.readBack.has(operation.claim_id), "a Result came without readback");
        this.finished.add(operation.work_id);
        return;
      case "DeliveryFailure":
      case "WorkCancellation":
        this.finished.add(operation.work_id);
        return;
      case "Release": {
        const runId = this.reservations.get(operation.dispatch_id);
        this.require(
          !runId || this.world.runs.get(runId)?.ended,
          "a running worker's reservation was released",
        );
        this.reservations.delete(operation.dispatch_id);
      }
    }
  }

  private require(condition: unknown, violation: string): void {
    if (!condition) this.violations.push(violation);
  }

  private once(violation: string, subject: string | undefined): void {
    this.require(!this.seen.has(`${violation} ${subject}`), violation);
    this.seen.add(`${violation} ${subject}`);
  }
}
