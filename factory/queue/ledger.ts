import { FactoryError } from "../../plans/errors.ts";
import type { GitStore } from "../../checkout/store/store.ts";
import type { Clock } from "../hosts/host.ts";
import { gitBranch, type Branch } from "./branch.ts";
import type { FileChanges } from "../../checkout/store/write.ts";
import { CHECKPOINT_SUBJECT, DEFAULT_BRANCH } from "./format.ts";
import {
  appended,
  checkpointOf,
  commitOf,
  emptyFile,
  filesOf,
  fingerprintOf,
  loadFile,
  type LedgerFile,
  type Request,
} from "./ledger-file.ts";
import type { Operation, QueueCommit } from "./records.ts";
import type { QueueState } from "./state.ts";

const CHECKPOINT_AFTER_OPERATIONS = 200;
const MAX_SWAPS = 100;
const MAX_FAILED_WRITES = 3;

/** The ledger at one moment. */
export interface LedgerView {
  /** Undefined while the branch does not exist. */
  state: QueueState | undefined;
  /** Other files of the same git commit. */
  files(paths: readonly string[]): Promise<(Buffer | undefined)[]>;
  list(folder: string): Promise<string[]>;
}

export interface Transaction {
  /** With none, nothing is written. */
  operations: Operation[];
  /** Written in the same git commit. */
  files?: FileChanges;
}

/** It is called again after every lost race, so it must have no side effects. */
export type Decide = (view: LedgerView, at: number) => Transaction | Promise<Transaction>;

export interface Outcome extends LedgerView {
  /** Only `committed` means that this call wrote the commit. Check it before acting as the only writer. */
  kind: "committed" | "repeated" | "unchanged";
}

export interface Ledger {
  /** Always asks the store, and never writes to it. */
  read(): Promise<LedgerView>;
  transact(request: Request, decide: Decide): Promise<Outcome>;
}

export interface LedgerOptions {
  clock: Clock;
  /** Default: `work-queue`. */
  branch?: string;
  /** Told of each commit that this process made durable. It must not throw. */
  onCommit?(state: QueueState, commit: QueueCommit): Promise<void>;
  checkpointAfter?: number;
}

export function openLedger(store: GitStore, options: LedgerOptions): Ledger {
  return ledgerOn(gitBranch(store, options.branch ?? DEFAULT_BRANCH), options);
}

interface Position {
  tip: string | undefined;
  file: LedgerFile;
}

interface Candidate {
  commit: QueueCommit;
  file: LedgerFile;
  files: FileChanges;
  checkpointed: boolean;
}

export function ledgerOn(branch: Branch, options: LedgerOptions): Ledger {
  const { clock, onCommit, checkpointAfter = CHECKPOINT_AFTER_OPERATIONS } = options;
  let latest: Position = { tip: undefined, file: emptyFile };

  async function refresh(): Promise<Position> {
    const tip = await branch.tip();
    if (tip !== latest.tip)
      latest = { tip, file: tip ? await loadFile(branch, tip, latest.file) : emptyFile };
    return latest;
  }

  function viewOf({ tip, file }: Position): LedgerView {
    return {
      state: file.state,
      files: async (paths) => (tip ? branch.read(tip, paths) : paths.map(() => undefined)),
      list: async (folder) => (tip ? branch.list(tip, folder) : []),
    };
  }

  async function prepare(from: Position, request: Request, decide: Decide): Promise<Candidate | undefined> {
    const at = clock.now();
    const { operations, files } = await decide(viewOf(from), at);
    if (operations.length === 0) return undefined;
    const { state } = from.file;
    const checkpoint =
      state && from.file.operations >= checkpointAfter && checkpointOf(state, request.actor, at);
    const base = checkpoint ? checkpoint.file : from.file;
    const commit = commitOf(base.state, request, operations, at);
    const file = appended(base, commit);
    const changes = { ...(checkpoint ? checkpoint.files : {}), ...files, ...filesOf(file) };
    return { commit, file, files: changes, checkpointed: Boolean(checkpoint) };
  }

  async function publish(
    from: Position,
    { commit, file, files, checkpointed }: Candidate,
  ): Promise<Position | undefined> {
    const kinds = [...new Set(commit.operations.map((operation) => operation.kind))];
    const message = [...(checkpointed ? [CHECKPOINT_SUBJECT] : []), ...kinds].join(", ");
    const tip = await branch.swap({ parent: from.tip, files, message, at: commit.at });
    if (tip === undefined) return undefined;
    const position = (latest = { tip, file });
    if (checkpointed) await branch.tidy();
    return position;
  }

  async function committed(position: Position, commit: QueueCommit): Promise<Outcome> {
    if (position.file.state) await onCommit?.(position.file.state, commit);
    return { kind: "committed", ...viewOf(position) };
  }

  async function transact(request: Request, decide: Decide): Promise<Outcome> {
    // Skip the read: a successful compare-and-swap proves that the cached state was still the latest.
    // Any other outcome from the cached state, including a refusal, is decided again on a fresh read.
    let from = latest;
    const unseen = from.tip && !wasAccepted(from, request);
    let candidate = unseen ? await prepare(from, request, decide).catch(() => undefined) : undefined;
    const sent: QueueCommit[] = [];
    const failures: unknown[] = [];

    for (let round = 0; round < MAX_SWAPS; round++) {
      if (candidate) {
        sent.push(candidate.commit);
        const reached = await publish(from, candidate).catch((error: unknown) => void failures.push(error));
        if (reached) return committed(reached, candidate.commit);
        if (sent.length > 1) await clock.sleep(pauseAfter(sent.length, request));
      }
      from = await refresh();
      const accepted = wasAccepted(from, request);
      // A write whose reply was lost has still happened.
      const ours = sent.find((commit) => commit.id === accepted);
      if (ours) return committed(from, ours);
      if (accepted) return { kind: "repeated", ...viewOf(from) };
      if (failures.length >= MAX_FAILED_WRITES) throw failures.at(-1);
      candidate = await prepare(from, request, decide);
      if (!candidate) return { kind: "unchanged", ...viewOf(from) };
    }
    throw new FactoryError(
      "ledger_busy",
      `Other writers moved the ledger ${MAX_SWAPS} times while this one was trying to write.`,
      "Nothing is lost. Try again when fewer runs are going.",
    );
  }

  return { read: async () => viewOf(await refresh()), transact };
}

/** The commit that accepted this request, if any did. */
function wasAccepted({ file }: Position, request: Request): string | undefined {
  const accepted = file.state?.requests.get(request.id);
  if (!accepted || accepted.fingerprint === fingerprintOf(request)) return accepted?.commit_id;
  throw new FactoryError(
    "request_reused",
    `Request ${request.id} was already accepted with another meaning.`,
    "Give a new request a new id.",
  );
}

/** The wait grows with each lost race. Jitter comes from the request's hash, so simulations are repeatable. */
function pauseAfter(losses: number, request: Request): number {
  const spread = parseInt(fingerprintOf(request).slice(losses % 32, (losses % 32) + 2), 16) / 256;
  return Math.ceil(Math.min(10 * 2 ** losses, 1000) * spread);
}
