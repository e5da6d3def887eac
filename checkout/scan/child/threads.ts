import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import threads, { type WorkerOptions } from "node:worker_threads";
import { childScript } from "../../package-files.ts";
import type { Input } from "../protocol.ts";

export const THREAD_LOG = "eslint-factory-thread-log";

/**
 * Has each thread that starts from now on write the files that it consults to `log`. Prettier's plugin does all its
 * work on one. The function that it returns gives what is new there.
 */
export function watchThreads(log: string, onStart: () => void): () => Input[] {
  writeFileSync(log, "");
  threads.setEnvironmentData(THREAD_LOG, log);
  const preload = ["--import", pathToFileURL(childScript("thread")).href];
  // A thread inherits V8's flags, and refuses to be given them.
  const inherited = process.execArgv.filter(
    (flag) => !/^--(max-\w+-space-size|no-turbo-inlining)/.test(flag),
  );
  threads.Worker = new Proxy(threads.Worker, {
    construct(target, [file, options]: [string, WorkerOptions?], newTarget) {
      onStart();
      // With --import, Node would take a thread's inline code for an ES module.
      const execArgv = options?.eval ? options.execArgv : [...(options?.execArgv ?? inherited), ...preload];
      return Reflect.construct(target, [file, { ...options, execArgv }], newTarget) as object;
    },
  });

  let taken = 0;
  return () => {
    const lines = readFileSync(log, "utf8").split("\n").slice(taken, -1);
    taken += lines.length;
    return lines.map((line) => JSON.parse(line) as Input);
  };
}
