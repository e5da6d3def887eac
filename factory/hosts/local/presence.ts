import { once } from "node:events";
import { closeSync, existsSync, mkdirSync, openSync } from "node:fs";
import { connect, createServer } from "node:net";
import path from "node:path";
import { onExit } from "signal-exit";
import type { Repository } from "../../../checkout/repository.ts";

type StateFolder = Pick<Repository, "stateDir">;

const isLinux = process.platform === "linux";

// A run is alive while it listens here. The kernel closes the socket however the process dies,
// whereas a process id can be reused after a reboot, or linger as a zombie.
function address(runId: string): string {
  const name = `eslint-factory-run-${runId}`;
  if (isLinux) return `\0${name}`;
  return process.platform === "win32" ? `\\\\.\\pipe\\${name}` : `/tmp/${name}`;
}

// A container that shares the repository has abstract sockets of its own, so on Linux a run also listens on a file.
const socketFolder = ({ stateDir }: StateFolder): string => path.join(stateDir, "runs");

/** A socket's path may have only 107 bytes, so it goes through the descriptor of its folder. */
const sharedAddress = (descriptor: number, runId: string): string =>
  `/proc/self/fd/${descriptor}/${runId}.socket`;

/** Makes this process the run `runId`, until it exits. */
export async function announceRun(repository: StateFolder, runId: string): Promise<void> {
  await listen({ path: address(runId) });
  if (!isLinux) return;
  const folder = socketFolder(repository);
  mkdirSync(folder, { recursive: true });
  // Some file systems hold no sockets. Runs outside containers find each other all the same.
  await listen({ path: sharedAddress(openSync(folder, "r"), runId), writableAll: true }).catch(() => {});
}

export async function isRunning(repository: StateFolder, runId: string): Promise<boolean> {
  if (await isListening(address(runId))) return true;
  const folder = socketFolder(repository);
  if (!isLinux || !existsSync(folder)) return false;
  const descriptor = openSync(folder, "r");
  return isListening(sharedAddress(descriptor, runId)).finally(() => closeSync(descriptor));
}

async function listen(options: { path: string; writableAll?: boolean }): Promise<void> {
  const server = createServer((socket) => socket.destroy())
    .listen(options)
    .unref();
  await once(server, "listening");
  onExit(() => void server.close());
}

async function isListening(at: string): Promise<boolean> {
  const socket = connect(at);
  try {
    await once(socket, "connect");
    return true;
  } catch (error) {
    // Any other answer, such as a full backlog, comes from a listener.
    return !["ECONNREFUSED", "ENOENT"].includes((error as NodeJS.ErrnoException).code ?? "");
  } finally {
    socket.destroy();
  }
}
