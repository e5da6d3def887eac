import vm from "node:vm";

const context = vm.createContext({});
const script = new vm.Script("work()");

export const STOPPED = Symbol("stopped");

/** A snippet takes about a millisecond. */
export const HANG_MS = 1000;
/** For a whole file, or a first snippet, on which a rule may have much to load. */
export const SLOW_HANG_MS = 10_000;

/** Runs synchronous work, and stops it after `limitMs` even inside a loop or a regular expression. */
export function withinLimit<Result>(limitMs: number, work: () => Result): Result | typeof STOPPED {
  context.work = work;
  try {
    return script.runInContext(context, { timeout: Math.ceil(limitMs) }) as Result;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return STOPPED;
    throw error;
  }
}

/** Milliseconds of work since the call. Time spent waiting for a busy processor does not count. */
export function stopwatch(): () => number {
  const wall = performance.now();
  const cpu = process.cpuUsage();
  return () => {
    const { user, system } = process.cpuUsage(cpu);
    return Math.min(performance.now() - wall, (user + system) / 1000);
  };
}

/** Like `withinLimit`, but work is given up only once it really had the processor for about that long. */
export function unlessStuck<Result>(limitMs: number, work: () => Result): Result | typeof STOPPED {
  for (let allowed = limitMs; ; allowed *= 2) {
    const spent = stopwatch();
    const result = withinLimit(allowed, work);
    if (result !== STOPPED || spent() >= limitMs * 0.75 || allowed > limitMs * 10) return result;
  }
}
