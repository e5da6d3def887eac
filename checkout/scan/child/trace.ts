import childProcess from "node:child_process";
import Module, { syncBuiltinESMExports } from "node:module";
import { requireFromLintRoot } from "../installation.ts";
import type { Input } from "../protocol.ts";
import { watchCircles } from "../reuse/types/circles.ts";
import { watchThreads } from "./threads.ts";
import { isSeen, unseen, watch, watchFiles } from "./watch.ts";

export interface Trace {
  /** When it began. */
  since: number;
  /** What this thread looked at since the last call. */
  take(): Input[];
  /** Forgets one read of each file, so that a file that is also loaded as code stays an input. */
  discountReads(files: readonly string[]): void;
  /** False once a loader, such as Yarn's or tsx, reads ES modules on a thread of its own. */
  seesModules(): boolean;
  /** See `TracedInputs`. */
  isComplete(): boolean;
  /** Like `take`, for other threads. */
  takeFromThreads(): Input[];
  /** Is told at once of all that this thread looks at, even a second time, and of each look at the clock. */
  onInput?(input: Input | ["clock", ""]): void;
  /** For our own reading. */
  unseen<Result>(action: () => Result): Result;
}

const programCalls = ["spawn", "spawnSync", "exec", "execSync", "execFile", "execFileSync", "fork"];
/** An addon, or the WebAssembly build that stands in for one. */
const nativeCode = /\.node$|wasi/;

/** Watches the files, variables, date and programs that anything in this process consults from now on. */
export function startTrace(threadLog: string): Trace {
  const since = Date.now();
  const counts = new Map<string, number>();
  let hasThread = false;
  const takeFromThreads = watchThreads(threadLog, () => (hasThread = true));
  let hasLoader = /--(import|(experimental-)?loader)\b/.test(
    `${process.execArgv} ${process.env.NODE_OPTIONS}`,
  );

  const note = (kind: Input[0], target: string, times = 1): void => {
    const key = `${kind}\0${target}`;
    if (!isSeen()) return;
    counts.set(key, (counts.get(key) ?? 0) + times);
    if (times > 0) trace.onInput?.([kind, target]);
  };

  watchFiles(note);
  watchCircles();
  for (const name of programCalls) watch(childProcess, name, () => note("program", ""));
  watch(Module, "register", () => (hasLoader = true));
  syncBuiltinESMExports();

  process.env = new Proxy(process.env, {
    get(env, name: string) {
      if (typeof name === "string") note("env", name);
      return env[name];
    },
    has(env, name: string) {
      note("env", name);
      return name in env;
    },
    set: (env, name, value) => Reflect.set(env, name, value),
  });
  // Nearly everything asks for the time to measure it, so only the listener can tell whether it matters.
  watch(Date, "now", () => trace.onInput?.(["clock", ""]));
  globalThis.Date = new Proxy(Date, {
    construct(target, args, newTarget) {
      if (args.length === 0) note("today", "");
      return Reflect.construct(target, args, newTarget) as Date;
    },
  });

  const trace: Trace = {
    since,
    unseen,
    seesModules: () => !hasLoader,
    isComplete: () =>
      !hasLoader &&
      !hasThread &&
      !Object.keys(requireFromLintRoot().cache).some((file) => nativeCode.test(file)),
    discountReads: (files) => files.forEach((file) => note("content", file, -1)),
    takeFromThreads: () => unseen(takeFromThreads),
    take() {
      const inputs = [...counts].flatMap(([key, count]) => (count > 0 ? [key.split("\0") as Input] : []));
      counts.clear();
      return inputs;
    },
  };
  return trace;
}
