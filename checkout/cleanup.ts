import { rmSync } from "node:fs";
import { mkdtemp, realpath, rm } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { onExit } from "signal-exit";
import treeKill from "tree-kill";
import { FactoryError } from "../plans/errors.ts";
import { diskFull } from "./disk.ts";

/** Calls a function with a temporary folder, and removes the folder afterwards, also on Ctrl-C. */
export async function withTempFolder<Result>(use: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await realpath(
    await mkdtemp(path.join(os.tmpdir(), "eslint-factory-")).catch(refuseTempFolder),
  );
  const options = { recursive: true, force: true, maxRetries: 5 };
  // This exit handler runs last, after those that kill the programs that write to the folder.
  const forget = onExit(() => rmSync(folder, options), { alwaysLast: true });
  try {
    return await use(folder);
  } finally {
    await rm(folder, options);
    forget();
  }
}

function refuseTempFolder(cause: NodeJS.ErrnoException): never {
  if (cause.code === "ENOSPC" || cause.code === "EDQUOT") throw diskFull(os.tmpdir());
  throw new FactoryError(
    "bad_temp_folder",
    `The temporary folder ${os.tmpdir()} ${cause.code === "ENOENT" ? "does not exist" : `cannot be written to (${cause.code})`}.`,
    "Set TMPDIR to a folder that you can write to.",
    { cause },
  );
}

/**
 * The `detached` option that makes a child the leader of a process group. Windows has none: there it would
 * open a console window, and let the child outlive us.
 */
export const ownGroup = process.platform !== "win32";

/** Signals a child that was started with `ownGroup`, and all that it started. */
export function killGroup(pid: number | undefined, signal: NodeJS.Signals = "SIGKILL"): void {
  try {
    if (pid === undefined) return;
    if (ownGroup) process.kill(-pid, signal);
    else treeKill(pid, signal, () => {});
  } catch {
    // The process group has already exited.
  }
}
