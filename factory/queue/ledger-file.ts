import { canonical, digest } from "../../plans/canonical-json.ts";
import { sha256 } from "../../plans/hash.ts";
import { replaceArchive } from "./archive-index.ts";
import type { Branch } from "./branch.ts";
import { compact } from "./checkpoint.ts";
import type { FileChanges } from "../../checkout/store/write.ts";
import { commitId } from "./ids.ts";
import { claimPath, LEDGER_FILE, LEDGER_VERSION, SEAL_FILE } from "./format.ts";
import type { Actor, Operation, QueueCommit } from "./records.ts";
import { badLedger, nothingReplayed, replay, type Replayed } from "./replay.ts";
import type { QueueState } from "./state.ts";
import { viewOf } from "./view.ts";

export interface Request {
  /** A request that was accepted before is not carried out again. */
  id: string;
  kind: string;
  actor: Actor;
  /** The request's arguments. Only their fingerprint is stored. */
  parameters: unknown;
}

/** The ledger file and what it replays to. */
export interface LedgerFile extends Replayed {
  content: Buffer;
}

export const emptyFile: LedgerFile = { ...nothingReplayed, content: Buffer.alloc(0) };

export function fingerprintOf({ actor, kind, parameters }: Request): string {
  return digest({ actor, kind, parameters });
}

export function commitOf(
  state: QueueState | undefined,
  request: Request,
  operations: Operation[],
  at: number,
): QueueCommit {
  return {
    version: LEDGER_VERSION,
    id: commitId(state?.head, request.id),
    previous: state?.head ?? null,
    request: { id: request.id, kind: request.kind, fingerprint: fingerprintOf(request) },
    actor: request.actor,
    policy_epoch: operations.find((operation) => operation.kind === "Policy")?.epoch ?? state?.epoch ?? "",
    at,
    operations,
  };
}

/** A new line passes the same replay as a stored one, so nothing illegal is ever written. */
export function appended(file: LedgerFile, commit: QueueCommit): LedgerFile {
  const line = `${canonical(commit)}\n`;
  return { ...replay(line, file), content: Buffer.concat([file.content, Buffer.from(line)]) };
}

const sealOf = ({ lines, content }: LedgerFile): string =>
  `${canonical({ lines, sha256: sha256(content) })}\n`;

export function filesOf(file: LedgerFile): FileChanges {
  return { [LEDGER_FILE]: file.content, [SEAL_FILE]: sealOf(file) };
}

/** Reads the file at a git commit, replaying only what was added since `known`. */
export async function loadFile(branch: Branch, tip: string, known: LedgerFile): Promise<LedgerFile> {
  const [content, seal] = await branch.read(tip, [LEDGER_FILE, SEAL_FILE]);
  if (!content?.length) throw badLedger(1, "the branch exists, but the file is missing or empty");
  const from = content.subarray(0, known.content.length).equals(known.content) ? known : emptyFile;
  const file = { ...replay(content.toString("utf8", from.content.length), from), content };
  if (seal?.toString() !== sealOf(file)) {
    throw badLedger(
      file.lines,
      `the file ends here but does not match ${SEAL_FILE}, so it was cut short or edited`,
    );
  }
  return file;
}

/** A file of one Checkpoint line, and the other changes that go with it. Git's history keeps what it drops. */
export async function checkpointOf(
  branch: Branch,
  tip: string,
  state: QueueState,
  actor: Actor,
  at: number,
): Promise<{ file: LedgerFile; files: FileChanges }> {
  const { snapshot, archive } = compact(state);
  const request = { id: `checkpoint:${state.head}`, kind: "checkpoint", actor, parameters: null };
  const files = await replaceArchive(viewOf(branch, tip), tip, archive);
  for (const work of state.works.values()) {
    const spent = work.status.state === "completed" ? work.claims.slice(0, -1) : work.claims;
    for (const claim of spent) files[claimPath(claim.claim_id)] = null;
  }
  const commit = commitOf(state, request, [{ kind: "Checkpoint", state: snapshot }], at);
  return { file: appended(emptyFile, commit), files };
}
