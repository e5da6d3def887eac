import { once } from "node:events";
import { connect, createServer } from "node:net";
import { onExit } from "signal-exit";

// A run is alive while it listens here. The kernel closes the socket however the process dies,
// whereas a process id can be reused after a reboot, or linger as a zombie.
function address(runId: string): string {
  const name = `eslint-factory-run-${runId}`;
  if (process.platform === "linux") return `\0${name}`;
  return process.platform === "win32" ? `\\\\.\\pipe\\${name}` : `/tmp/${name}`;
}

/** Makes this process the run `runId`, until it exits. */
export async function announceRun(runId: string): Promise<void> {
  const server = createServer((socket) => socket.destroy())
    .listen(address(runId))
    .unref();
  await once(server, "listening");
  onExit(() => void server.close());
}

export async function isRunning(runId: string): Promise<boolean> {
  const socket = connect(address(runId));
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
