import childProcess from "node:child_process";
import fs from "node:fs";
import Module, { syncBuiltinESMExports } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import type { Input } from "../protocol.ts";

export interface Trace {
  /** What was looked at since the last call. */
  take(): Input[];
  /** Forgets one read of each file, so that a file that is also loaded as code stays an input. */
  discountReads(files: readonly string[]): void;
  /** False once a loader, such as Yarn's or tsx, reads ES modules on a thread of its own. */
  seesModules(): boolean;
  /** For our own reading. */
  unseen<Result>(action: () => Result): Result;
}

const fsCalls = {
  content: ["readFile", "open"],
  presence: ["stat", "lstat", "exists", "access"],
  listing: ["readdir", "opendir"],
} as const;
const programCalls = ["spawn", "spawnSync", "exec", "execSync", "execFile", "execFileSync", "fork"];

/** Watches the files, variables, date and programs that anything in this process consults from now on. */
export function startTrace(): Trace {
  const counts = new Map<string, number>();
  let depth = 0;
  let hasLoader = /--(import|(experimental-)?loader)\b/.test(
    `${process.execArgv} ${process.env.NODE_OPTIONS}`,
  );

  const note = (kind: Input[0], target: string, times = 1): void => {
    const key = `${kind}\0${target}`;
    if (depth === 0) counts.set(key, (counts.get(key) ?? 0) + times);
  };
  const unseen = <Result>(action: () => Result): Result => {
    depth++;
    try {
      return action();
    } finally {
      depth--;
    }
  };
  const watch = (owner: object, name: string, onCall: (args: unknown[]) => void): void => {
    const original: unknown = Reflect.get(owner, name);
    if (typeof original !== "function") return;
    const apply = (_: unknown, self: unknown, args: unknown[]): unknown => {
      onCall(args);
      return unseen(() => Reflect.apply(original, self, args));
    };
    Reflect.set(owner, name, new Proxy(original, { apply }));
  };

  for (const kind of ["content", "presence", "listing"] as const) {
    for (const name of fsCalls[kind]) {
      const onCall = ([target, flags]: unknown[]): void => {
        const file = target instanceof URL ? fileURLToPath(target) : target;
        const writes = name === "open" && typeof flags === "string" && /^[wa]/.test(flags);
        if (typeof file === "string" && !writes) note(kind, path.resolve(file));
      };
      watch(fs, name, onCall);
      watch(fs, `${name}Sync`, onCall);
      watch(fs.promises, name, onCall);
    }
  }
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
    take() {
      const inputs = [...counts].flatMap(([key, count]) => (count > 0 ? [key.split("\0") as Input] : []));
      counts.clear();
      return inputs;
    },
  };
}
