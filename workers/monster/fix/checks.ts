import { existsSync } from "node:fs";
import path from "node:path";
import { runProgram, withoutCredentials } from "../../../checkout/program.ts";
import type { MonsterSettings } from "../../../plans/settings/monster.ts";
import { findChecks } from "./find-checks.ts";

type CheckRun = { kind: "passed" } | { kind: "timed_out" } | { kind: "failed"; typeErrors: number };

interface Check {
  command: string;
  seconds: number;
  /** How it ends without the fix. */
  base: CheckRun;
}

export interface Checks {
  /** Named in the settings, as opposed to found in package.json. */
  configured: boolean;
  /** These can tell a good fix from a bad one. */
  usable: Check[];
  /** These fail without the fix too, so they say nothing about it. */
  unusable: { command: string; reason: string }[];
}

/** Runs each check once on an unedited scratch copy. */
export async function surveyChecks(root: string, settings: MonsterSettings = {}): Promise<Checks> {
  const configured = settings.checks !== undefined;
  const seconds = settings["check-seconds"] ?? (configured ? 600 : 30);
  const checks: Checks = { configured, usable: [], unusable: [] };
  for (const command of settings.checks ?? (await findChecks(root))) {
    const base = await runCheck(root, command, seconds);
    if (base.kind === "timed_out") checks.unusable.push({ command, reason: `takes over ${seconds} s` });
    else if (base.kind === "failed" && (configured || base.typeErrors === 0))
      checks.unusable.push({ command, reason: "already fails" });
    // Twice the time, so that a check close to its limit is not blamed on the fix.
    else checks.usable.push({ command, seconds: seconds * 2, base });
  }
  return checks;
}

/** Why the copy, as it now stands, does worse than the base commit. */
export async function checkProblem(root: string, { usable }: Checks): Promise<string | undefined> {
  for (const { command, seconds, base } of usable) {
    const run = await runCheck(root, command, seconds);
    if (run.kind === "timed_out") return `makes ${command} time out`;
    if (run.kind === "passed") continue;
    const noWorse = base.kind === "failed" && run.typeErrors > 0 && run.typeErrors <= base.typeErrors;
    if (!noWorse) return `makes ${command} fail`;
  }
  return undefined;
}

/** Or pnpm may reinstall through the links to the real dependencies. */
const noReinstall = {
  npm_config_verify_deps_before_run: "false",
  pnpm_config_verify_deps_before_run: "false",
};

async function runCheck(root: string, command: string, seconds: number): Promise<CheckRun> {
  const PATH = [path.join(root, "node_modules", ".bin"), process.env.PATH].join(path.delimiter);
  const { exitCode, timedOut, stdout } = await runProgram([...shellOf(root), command], {
    cwd: root,
    timeoutMs: seconds * 1000,
    // With CI set, test runners neither watch nor write new snapshots.
    env: { ...withoutCredentials(), ...noReinstall, PATH, CI: "true", NO_COLOR: "1" },
  });
  if (timedOut) return { kind: "timed_out" };
  if (exitCode === 0) return { kind: "passed" };
  // Only type errors within a file: after a bad tsconfig, tsc has checked nothing.
  return {
    kind: "failed",
    typeErrors: stdout.match(/(?<!\.json)\(\d+,\d+\): error TS(2|7|18)\d{3}:/g)?.length ?? 0,
  };
}

function shellOf(root: string): string[] {
  if (existsSync(path.join(root, ".pnp.cjs"))) return ["yarn", "exec"];
  return process.platform === "win32" ? ["cmd.exe", "/d", "/s", "/c"] : ["sh", "-c"];
}
