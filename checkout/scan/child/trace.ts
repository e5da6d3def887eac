import childProcess from "node:child_process";
import Module, { syncBuiltinESMExports } from "node:module";
import type { Input } from "../protocol.ts";
import { watchThreads } from "./threads.ts";
import { isSeen, unseen, watch, watchFiles } from "./watch.ts";

export interface Trace {
  /** What was looked at since the last call. */
  take(): Input[];
  /** Forgets one read of each file, so that a file that is also loaded as code stays an input. */
  discountReads(files: readonly string[]): void;
  /** False once a loader, such as Yarn's or tsx, reads ES modules on a thread of its own. */
  seesModules(): boolean;
  /** What this thread looks at during an action. `take` has it too. */
  during<Result>(action: () => Result): [Result, Input[]];
  /** For our own reading. */
  unseen<Result>(action: () => Result): Result;
}

const programCalls = ["spawn", "spawnSync", "exec", "execSync", "execFile", "execFileSync", "fork"];

/** Watches the files, variables, date and programs that anything in this process consults from now on. */
export function startTrace(threadLog: string): Trace {
  const counts = new Map<string, number>();
  const takeFromThreads = watchThreads(threadLog);
  let recent: Input[] | undefined;
  let hasLoader = /--(import|(experimental-)?loader)\b/.test(
    `${process.execArgv} ${process.env.NODE_OPTIONS}`,
  );

  const note = (kind: Input[0], target: string, times = 1): void => {
    const key = `${kind}\0${target}`;
    if (!isSeen()) return;
    counts.set(key, (counts.get(key) ?? 0) + times);
    recent?.push([kind, target]);
  };

  watchFiles(note);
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
  globalThis.Date = new Proxy(Date, {
    construct(target, args, newTarget) {
      if (args.length === 0) note("today", "");
      return Reflect.construct(target, args, newTarget) as Date;
    },
  });

  return {
    unseen,
    seesModules: () => !hasLoader,
    discountReads: (files) => files.forEach((file) => note("content", file, -1)),
    during(action) {
      const inputs = (recent = []);
      const result = action();
      recent = undefined;
      return [result, inputs];
    },
    take() {
      const inputs = [...counts].flatMap(([key, count]) => (count > 0 ? [key.split("\0") as Input] : []));
      counts.clear();
      return [...inputs, ...unseen(takeFromThreads)];
    },
  };
}
