import { openSync, writeSync } from "node:fs";
import { getEnvironmentData } from "node:worker_threads";
import { THREAD_LOG } from "./threads.ts";
import { watchFiles } from "./watch.ts";

// Loaded first in each thread that a traced ESLint starts. A thread can be stopped at any time, so it writes at once.
const log = openSync(getEnvironmentData(THREAD_LOG) as string, "a");
const written = new Set<string>();

watchFiles((...input) => {
  const line = `${JSON.stringify(input)}\n`;
  if (!written.has(line)) writeSync(log, line);
  written.add(line);
});
