import path from "node:path";
import { childScript } from "../package-files.ts";
import { runProgram, withoutCredentials, type ProgramOptions, type ProgramResult } from "../program.ts";
import type { Repository } from "../repository.ts";
import { launcherModulePaths, nodeFlagsForEslint } from "./installation.ts";
import type { LintRoot } from "./roots.ts";

/** A lint is short and spread over much code, so inlining costs more than it saves. Most of its trees die young. */
export const LINT_NODE_FLAGS = ["--no-turbo-inlining", "--max-semi-space-size=64"];

/**
 * Runs `NAME.child.ts` in a lint root, within its limits and without credentials.
 * There, `requireFromLintRoot` and `openEngine` reach the repository's own ESLint, also under Yarn PnP.
 */
export function runInLintRoot(
  repository: Pick<Repository, "root">,
  root: LintRoot,
  name: string,
  {
    args = [],
    nodeFlags = [],
    ...options
  }: { args?: string[]; nodeFlags?: string[] } & Pick<ProgramOptions, "input" | "onLine"> = {},
): Promise<ProgramResult> {
  const cwd = path.join(repository.root, root.directory);
  const flags = [`--max-old-space-size=${root.heapMb}`, ...nodeFlags, ...(nodeFlagsForEslint(cwd) ?? [])];
  // Early versions of ESLint 8 rewrite that cache on each run, which would look like a changed input.
  const env: NodeJS.ProcessEnv = { ...withoutCredentials(), DISABLE_V8_COMPILE_CACHE: "1", ...root.env };
  const modulePaths = [...launcherModulePaths(cwd), env.NODE_PATH].filter(Boolean);
  if (modulePaths.length > 0) env.NODE_PATH = modulePaths.join(path.delimiter);
  return runProgram([process.execPath, ...flags, childScript(name), ...args], {
    cwd,
    ...options,
    env: { ...env, PWD: cwd },
    timeoutMs: root.timeoutSeconds * 1000,
  });
}
