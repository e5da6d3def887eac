import { digest } from "../../plans/canonical-json.ts";
import type { DeliveryWriter } from "../delivery/writer.ts";
import type { Host } from "../hosts/host.ts";
import type { RunRef } from "../queue/fields.ts";
import type { Request } from "../queue/ledger-file.ts";
import type { Ledger, Outcome, Transaction } from "../queue/ledger.ts";
import type { Operation, Role } from "../queue/records.ts";
import type { QueueState } from "../queue/state.ts";
import type { Tree } from "../queue/view.ts";

/** One trusted process's access to the queue. */
export interface QueueAccess {
  host: Host;
  ledger: Ledger;
}

export interface Session extends QueueAccess {
  writer: DeliveryWriter;
  /** A few words on what is happening now. */
  progress?(message: string, worker?: string): void;
  /** Something that the maintainer should read afterwards. */
  notice?(message: string): void;
}

export function ownRun({ run }: Host): RunRef {
  return { run_id: run.id, run_attempt: run.attempt };
}

/** The request id is a hash of the run and the request, so a retry has the same id and another run does not. */
export function requestOf(host: Host, role: Role, kind: string, parameters: unknown): Request {
  const { principal, workflow, id, attempt } = host.run;
  const actor = { role, principal, repository: host.repository.repository, workflow, ...ownRun(host) };
  return { id: `${kind}:${id}:${attempt}:${digest(parameters).slice(0, 16)}`, kind, actor, parameters };
}

type Decision = Operation[] | Transaction;

/** A transaction on a ledger that exists. Only admission can create one. */
export function write(
  { host, ledger }: QueueAccess,
  [role, kind, parameters]: [role: Role, kind: string, parameters: unknown],
  decide: (state: QueueState, at: number, tree: Tree) => Decision | Promise<Decision>,
): Promise<Outcome> {
  return ledger.transact(requestOf(host, role, kind, parameters), async (view, at) => {
    const decision = view.state ? await decide(view.state, at, view) : [];
    return Array.isArray(decision) ? { operations: decision } : decision;
  });
}

/** Makes all that `steps` writes one git commit, and so one push. See `Ledger.together`. */
export function together<Access extends QueueAccess, Result>(
  access: Access,
  steps: (draft: Access) => Promise<Result>,
): Promise<Result> {
  return access.ledger.together((ledger) => steps({ ...access, ledger }));
}
