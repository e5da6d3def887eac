import { FactoryError } from "../../plans/errors.ts";
import type { GitStore } from "../../checkout/store/store.ts";
import type { Clock } from "../hosts/host.ts";
import { gitBranch, type Branch } from "./branch.ts";
import type { FileChanges, RefChange } from "../../checkout/store/write.ts";
import { CHECKPOINT_SUBJECT, DEFAULT_BRANCH } from "./format.ts";
import { readHistory, type History } from "./history.ts";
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
import { viewOf, type LedgerView } from "./view.ts";

const CHECKPOINT_AFTER_OPERATIONS = 200;
const MAX_SWAPS = 100;
const MAX_FAILED_WRITES = 3;

export interface Transaction {
  /** With none, nothing is written. */
  operations: Operation[];
  /** Written in the same git commit. */
  files?: FileChanges;
  /** Changed in the same push. */
  refs?: readonly RefChange[];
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
  /**
   * Writes all the transactions of `steps` as one git commit, or none of them. `steps` is called again after
   * every lost race, so it may only read and transact, and must not act on an outcome.
   */
  together<Result>(steps: (draft: Ledger) => Promise<Result>): Promise<Result>;
  /** All that was ever written. It may fetch the whole branch, and a draft has none. */
  history?(): Promise<History>;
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
  const { branch = DEFAULT_BRANCH } = options;
  return { ...ledgerOn(gitBranch(store, branch), options), history: () => readHistory(store, branch) };
}

interface Position {
  tip: string | undefined;
  file: LedgerFile;
}

/** Transactions that were decided on `from`, and are not yet written. */
interface Draft {
  from: Position;
  file: LedgerFile;
  lines: { commit: QueueCommit; state: QueueState | undefined }[];
  files: FileChanges;
  refs: RefChange[];
  checkpointed: boolean;
}

export function ledgerOn(branch: Branch, options: LedgerOptions): Ledger {
  const { clock, onCommit, checkpointAfter = CHECKPOINT_AFTER_OPERATIONS } = options;
  let latest: Position = { tip: undefined, file: emptyFile };
  const view = ({ tip, file }: Position): LedgerView => viewOf(branch, tip, file.state);

  async function refresh(): Promise<Position> {
    const tip = await branch.tip();
    if (tip !== latest.tip)
      latest = { tip, file: tip ? await loadFile(branch, tip, latest.file) : emptyFile };
    return latest;
  }

  /** A ledger that writes only to the draft. */
  function drafting(draft: Draft): Ledger {
    const { tip } = draft.from;
    const current = (): LedgerView => viewOf(branch, tip, draft.file.state, draft.files);
    const ledger: Ledger = {
      read: async () => current(),
      together: (steps) => steps(ledger),
      async transact(request, decide) {
        if (wasAccepted(draft, request)) return { kind: "repeated", ...current() };
        const at = clock.now();
        const { operations, files, refs = [] } = await decide(current(), at);
        if (operations.length === 0) return { kind: "unchanged", ...current() };

        // Only a git commit's first line can be a checkpoint, since its parent must hold all the lines before.
        const { state } = draft.file;
        const isDue = tip && state && draft.lines.length === 0 && draft.file.operations >= checkpointAfter;
        const checkpoint = isDue ? await checkpointOf(branch, tip, state, request.actor, at) : undefined;
        const base = checkpoint?.file ?? draft.file;
        const commit = commitOf(base.state, request, operations, at);
        draft.file = appended(base, commit);
        draft.lines.push({ commit, state: draft.file.state });
        draft.files = { ...draft.files, ...checkpoint?.files, ...files };
        draft.refs.push(...refs);
        draft.checkpointed ||= checkpoint !== undefined;
        return { kind: "committed", ...current() };
      },
    };
    return ledger;
  }

  async function publish({
    from,
    file,
    lines,
    files,
    refs,
    checkpointed,
  }: Draft): Promise<Position | undefined> {
    const kinds = new Set(lines.flatMap(({ commit }) => commit.operations.map(({ kind }) => kind)));
    const message = [...(checkpointed ? [CHECKPOINT_SUBJECT] : []), ...kinds].join(", ");
    const at = lines.at(-1)?.commit.at ?? clock.now();
    const tip = await branch.swap({
      parent: from.tip,
      files: { ...files, ...filesOf(file) },
      message,
      at,
      refs,
    });
    if (tip === undefined) return undefined;
    const position = (latest = { tip, file });
    if (checkpointed) await branch.tidy();
    return position;
  }

  async function write<Result>(steps: (draft: Ledger) => Promise<Result>): Promise<[Result, Position]> {
    type Attempt = { draft: Draft; result: Result };
    async function attemptOn(from: Position): Promise<Attempt> {
      const draft: Draft = { from, file: from.file, lines: [], files: {}, refs: [], checkpointed: false };
      return { draft, result: await steps(drafting(draft)) };
    }
    async function written({ draft, result }: Attempt, position: Position): Promise<[Result, Position]> {
      for (const { state, commit } of draft.lines) if (state) await onCommit?.(state, commit);
      return [result, position];
    }

    // Skip the read: a successful compare-and-swap proves that the cached state was still the latest.
    // Any other outcome from the cached state, including a refusal, is decided again on a fresh read.
    let attempt = latest.tip ? await attemptOn(latest).catch(() => undefined) : undefined;
    const sent: [Attempt, last: QueueCommit][] = [];
    const failures: unknown[] = [];

    for (let round = 0; round < MAX_SWAPS; round++) {
      const last = attempt?.draft.lines.at(-1)?.commit;
      if (attempt && last) {
        sent.push([attempt, last]);
        const reached = await publish(attempt.draft).catch((error: unknown) => void failures.push(error));
        if (reached) return written(attempt, reached);
        if (sent.length > 1) await clock.sleep(pauseAfter(sent.length, last));
      }
      const from = await refresh();
      // A write whose reply was lost has still happened.
      const ours = sent.find(
        ([, { id, request }]) => from.file.state?.requests.get(request.id)?.commit_id === id,
      );
      if (ours) return written(ours[0], from);
      if (failures.length >= MAX_FAILED_WRITES) throw failures.at(-1);
      attempt = await attemptOn(from);
      if (attempt.draft.lines.length === 0) return [attempt.result, from];
    }
    throw new FactoryError(
      "ledger_busy",
      `Other writers moved the ledger ${MAX_SWAPS} times while this one was trying to write.`,
      "Nothing is lost. Try again when fewer runs are going.",
    );
  }

  return {
    read: async () => view(await refresh()),
    together: async (steps) => (await write(steps))[0],
    async transact(request, decide) {
      const [{ kind }, position] = await write((draft) => draft.transact(request, decide));
      return { kind, ...view(position) };
    },
  };
}

/** The commit that accepted this request, if any did. */
function wasAccepted({ file }: Draft, request: Request): string | undefined {
  const accepted = file.state?.requests.get(request.id);
  if (!accepted || accepted.fingerprint === fingerprintOf(request)) return accepted?.commit_id;
  throw new FactoryError(
    "request_reused",
    `Request ${request.id} was already accepted with another meaning.`,
    "Give a new request a new id.",
  );
}

/** The wait grows with each lost race. Jitter comes from the request's hash, so simulations are repeatable. */
function pauseAfter(losses: number, { request }: QueueCommit): number {
  const spread = parseInt(request.fingerprint.slice(losses % 32, (losses % 32) + 2), 16) / 256;
  return Math.ceil(Math.min(10 * 2 ** losses, 1000) * spread);
}
