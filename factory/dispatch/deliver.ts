import { canonicalBytes } from "../../plans/canonical-json.ts";
import { describeError, FactoryError } from "../../plans/errors.ts";
import { shorten } from "../../prompts/markdown.ts";
import type { Delivery, Readback } from "../delivery/writer.ts";
import { signersIn, withKey, withoutKeys } from "../queue/delivery-keys.ts";
import type { Descriptor, Receipt } from "../queue/fields.ts";
import { memberOf } from "../queue/grant.ts";
import { claimPath, queueLimits, type ClaimFile } from "../queue/format.ts";
import type { LedgerView } from "../queue/view.ts";
import type { OperationOf } from "../queue/records.ts";
import type { Work } from "../queue/snapshot.ts";
import { lastClaim, sameRun, type QueueState } from "../queue/state.ts";
import { clearToDeliver } from "./delivery-fence.ts";
import { ownRun, write, type Session } from "./session.ts";

const MAX_ATTEMPTS = 5;
const GIVE_UP_AFTER_MS = 300_000;

type Verified = Extract<Readback, { kind: "verified" }>;
type Unverified = { kind: "unverified" } & Pick<OperationOf<"DeliveryFailure">, "disposition" | "evidence">;

/** Writes a Claim's intents and records what readback found. This run must be the Work's deliverer. */
export async function deliver(session: Session, delivery: Delivery): Promise<void> {
  session.progress?.("Delivering its outputs", delivery.profile);
  const found = await deliverAndReadBack(session, delivery);

  await record(session, delivery, found).catch(async (error: unknown) => {
    if (found.kind !== "verified" || !found.refs?.length) throw error;
    // A ruleset, or a branch that is in the way, would refuse the memory's ref on every attempt.
    const note = `The memory snapshot was not saved. ${shorten(describeError(error), 500)}`;
    const { refs, outputs, skipped } = found;
    await record(session, delivery, {
      kind: "verified",
      outputs: outputs.filter(({ location }) => !refs.some(({ ref }) => location.startsWith(`${ref}:`))),
      skipped: [...skipped, note],
    });
    session.notice?.(note);
  });
  session.progress?.(found.kind === "verified" ? "Delivered" : "Not delivered", delivery.profile);
  if (found.kind === "unverified") {
    session.notice?.(`The outputs of ${delivery.profile} could not be verified. ${found.evidence}`);
  }
}

async function record(session: Session, delivery: Delivery, found: Verified | Unverified): Promise<void> {
  const { host } = session;
  const { work_id, claim_id } = delivery.claim;
  await write(session, ["reconciler", "result", claim_id], async (state, _at, tree) => {
    const work = state.works.get(work_id);
    if (work?.status.state !== "completed" || !sameRun(work.status.deliverer, ownRun(host))) return [];
    const ids = { work_id, claim_id, completion_id: work.status.completion_id };
    const { run_id = "" } = lastClaim(work);
    if (found.kind === "verified") {
      const evidence = receiptOf(run_id, found);
      return {
        operations: [{ kind: "Result", ...ids, descriptor: descriptorOf(evidence), evidence }],
        files: await withoutKeys(tree, claim_id),
        refs: found.refs,
      };
    }
    // The worker's own run records no failure, so that a reconciler can retry once that run has ended.
    if (sameRun(ownRun(host), { run_id, run_attempt: 1 })) return [];
    const { disposition, evidence } = found;
    return [{ kind: "DeliveryFailure", ...ids, reason: "verification_exhausted", disposition, evidence }];
  });
}

/** Finishes a delivery that a crash interrupted, from the intents that were stored with its Completion. */
export async function resumeDelivery(
  session: Session,
  view: LedgerView,
  state: QueueState,
  work: Work,
): Promise<void> {
  const { host } = session;
  const isClear = await clearToDeliver(host, state, work);
  if (!isClear || work.status.state !== "completed") return;

  const { work_id } = work;
  const { claim_id, handle } = lastClaim(work);
  const [file] = await view.files([claimPath(claim_id)]);
  if (!file) {
    throw new FactoryError(
      "ledger_invalid",
      `The ledger's branch has lost ${claimPath(claim_id)}.`,
      "Restore that file from the branch's history.",
    );
  }
  const holder = (
    latest: QueueState | undefined,
  ): Extract<Work["status"], { state: "completed" }> | undefined => {
    const status = latest?.works.get(work_id)?.status;
    return status?.state === "completed" ? status : undefined;
  };
  const from = work.status.deliverer;
  const after = await write(
    session,
    ["reconciler", "takeover", { claim_id, from }],
    async (latest, at, tree) => {
      const current = holder(latest)?.deliverer;
      const wanted = current && sameRun(current, from) && !sameRun(from, ownRun(host)) && isClear(latest);
      if (!wanted) return [];
      const files = await withKey(tree, claim_id, { key: host.signingKey, at, isTakeover: true });
      return { operations: [{ kind: "Takeover", work_id, claim_id, from }], files };
    },
  );
  const deliverer = holder(after.state)?.deliverer;
  if (!deliverer || !sameRun(deliverer, ownRun(host))) return;
  // Another process of this run became the deliverer, so nothing would show that this one's items are the factory's.
  if (host.signingKey && !(await signersIn(after))(claim_id).keys.includes(host.signingKey)) return;

  const { intents } = JSON.parse(file.toString()) as ClaimFile;
  await deliver(session, {
    profile: work.worker_profile,
    claim: memberOf(state, { handle, claim_id, work_id }),
    intents,
  });
}

async function deliverAndReadBack(
  { host, writer }: Session,
  delivery: Delivery,
): Promise<Verified | Unverified> {
  const { clock, readLagMs } = host;
  const deadline = clock.now() + GIVE_UP_AFTER_MS;
  const read = (): Promise<Readback | undefined> => writer.readBack(delivery).catch(remember);
  let problem = "Readback did not find every output.";
  const remember = (error: unknown): undefined => void (problem = describeError(error));

  for (let attempt = 1; ; attempt++) {
    // A write that threw may still have happened. Only readback can tell.
    await writer.deliver(delivery).catch(remember);
    let found = await read();
    if (found?.kind !== "verified") {
      // Absence proves nothing until the host's reads have caught up.
      await clock.sleep(Math.max(readLagMs, 50 * 2 ** attempt));
      found = await read();
    }
    if (found?.kind === "verified") return found;
    if (attempt >= MAX_ATTEMPTS || clock.now() >= deadline) {
      const disposition = !found ? "unknown" : found.delivered > 0 ? "partial" : "none";
      return { kind: "unverified", disposition, evidence: shorten(problem, 2000).toWellFormed() };
    }
  }
}

function receiptOf(run_id: string, { outputs, skipped }: Verified): Receipt {
  return {
    run_id,
    outputs: outputs.map(({ id, type, title, location }) => ({
      id,
      type,
      title: title.toWellFormed(),
      location,
    })),
    skipped: skipped.map((note) => note.toWellFormed()),
  };
}

/** The descriptor goes into dependent Works' assignments, so it leaves out titles and locations. */
function descriptorOf({ outputs }: Receipt): Descriptor {
  const descriptor = { count: outputs.length, outputs: outputs.map(({ type, id }) => ({ type, id })) };
  while (canonicalBytes(descriptor) > queueLimits.descriptorBytes) descriptor.outputs.pop();
  return descriptor;
}
