import type { TSchema } from "@sinclair/typebox";
import { Errors } from "@sinclair/typebox/errors";
import { Check } from "@sinclair/typebox/value";
import { canonical, parseCanonical } from "../../plans/canonical-json.ts";
import { FactoryError } from "../../plans/errors.ts";
import { compact } from "./checkpoint.ts";
import { LEDGER_VERSION } from "./format.ts";
import { commitId } from "./ids.ts";
import { operationSchemas, QueueCommit } from "./records.ts";
import {
  copyOf,
  fromSnapshot,
  IllegalHistory,
  must,
  own,
  poolOf,
  unfinishedWorks,
  workOf,
  type QueueState,
} from "./state.ts";
import { transitions } from "./transitions.ts";

export interface Replayed {
  /** Undefined until the first line. */
  state: QueueState | undefined;
  lines: number;
  /** Since the last Checkpoint. */
  operations: number;
}

export const nothingReplayed: Replayed = { state: undefined, lines: 0, operations: 0 };

const RESTORE =
  "Nothing was changed. Restore the ledger's branch to its last good commit; if another tool owns that branch, " +
  'set "ledger": {"branch": "…"} in .github/eslint-factory.json.';

export function badLedger(
  line: number,
  why: string,
  code = "ledger_invalid",
  remedy = RESTORE,
): FactoryError {
  return new FactoryError(code, `The ledger is refused at line ${line} of work-queue.jsonl: ${why}.`, remedy);
}

/** Derives the state from the ledger's text, or from more text after `from`. It reads no clock and no file. */
export function replay(text: string, from = nothingReplayed): Replayed {
  const lines = text.split("\n");
  const unterminated = lines.pop();
  let { state, operations } = from;
  state &&= copyOf(state);
  for (const [index, line] of lines.entries()) {
    const number = from.lines + index + 1;
    try {
      const commit = parseCommit(line, number);
      state = applyCommit(state, commit);
      operations = commit.operations[0]?.kind === "Checkpoint" ? 0 : operations + commit.operations.length;
    } catch (error) {
      throw error instanceof IllegalHistory ? badLedger(number, error.message) : error;
    }
  }
  if (unterminated) throw badLedger(from.lines + lines.length + 1, "the line is cut short");
  return { state, operations, lines: from.lines + lines.length };
}

function parseCommit(line: string, number: number): QueueCommit {
  let value: unknown;
  try {
    value = parseCanonical(line);
  } catch {
    throw new IllegalHistory("it is not canonical JSON");
  }
  const version: unknown = Object(value).version;
  if (typeof version === "number" && version > LEDGER_VERSION) {
    throw badLedger(
      number,
      `it has version ${version}, and this release reads version ${LEDGER_VERSION}`,
      "ledger_newer",
      `Upgrade eslint-factory. ${RESTORE}`,
    );
  }
  mustMatch(QueueCommit, value, `it is not a version-${LEDGER_VERSION} QueueCommit`);
  const commit = value as QueueCommit;
  for (const operation of commit.operations) {
    const schema = own<TSchema>(operationSchemas, operation.kind);
    must(schema, `this release knows no operation "${operation.kind}"`);
    mustMatch(schema, operation, `a ${operation.kind} is malformed`);
  }
  return commit;
}

function mustMatch(schema: TSchema, value: unknown, otherwise: string): void {
  if (Check(schema, value)) return;
  const problem = Errors(schema, value).First();
  throw new IllegalHistory(`${otherwise} (${problem?.path || "/"}: ${problem?.message})`);
}

function applyCommit(before: QueueState | undefined, commit: QueueCommit): QueueState {
  const { id, previous, request, operations, actor } = commit;
  let state = before ?? firstState(commit);
  must(previous === (state.head || null), "it does not follow the line before it");
  must(id === commitId(previous ?? undefined, request.id), "its id does not derive from its request");
  must(!state.requests.has(request.id), `request ${request.id} was accepted twice`);

  for (const operation of operations) {
    if (operation.kind === "Checkpoint") {
      must(operations.length === 1, "a Checkpoint shares its commit");
      must(
        !before || canonical(compact(before).snapshot) === canonical(operation.state),
        "a Checkpoint differs from the lines that it replaces",
      );
      state = fromSnapshot(operation.state);
    } else {
      const { roles, apply } = transitions[operation.kind];
      must(roles.includes(actor.role), `the role ${actor.role} may not write ${operation.kind}`);
      apply(state, operation as never, commit);
    }
  }
  must(commit.policy_epoch === state.epoch, "it names another Policy epoch than the one in force");
  checkBudgets(state, commit);
  state.head = id;
  state.requests.set(request.id, { fingerprint: request.fingerprint, commit_id: id });
  return state;
}

function firstState({ operations: [first, second] }: QueueCommit): QueueState {
  if (first?.kind === "Checkpoint") return fromSnapshot(first.state);
  must(
    first?.kind === "Policy" && second?.kind === "Work",
    "a ledger must begin with Policy and Work together",
  );
  return fromSnapshot({
    head: "",
    epoch: first.epoch,
    policy: first.policy,
    paused: {},
    works: [],
    dispatches: [],
    observations: [],
    wheels: [],
    requests: [],
    archived: { verified: 0, cancelled: 0, delivery_failed: 0 },
  });
}

/** Rules that hold between commits, though not between the operations of one. */
function checkBudgets(state: QueueState, { operations }: QueueCommit): void {
  const grown = new Set<string>();
  for (const operation of operations) {
    if (operation.kind === "Work") grown.add(operation.pool);
    if (operation.kind !== "ClaimCancellation") continue;
    const { status, claims, pool } = workOf(state, operation.work_id);
    must(
      status.state !== "available" || claims.length < poolOf(state, pool).retry.max_attempts,
      `Work ${operation.work_id} stayed available with no attempt left`,
    );
  }
  for (const pool of grown) {
    const pending = unfinishedWorks(state).filter((work) => work.pool === pool);
    must(pending.length <= state.policy.pending_limit, `pool "${pool}" is over its pending limit`);
  }
}
