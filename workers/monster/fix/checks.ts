import { existsSync } from "node:fs";
import path from "node:path";
import { git } from "../../../checkout/git.ts";
import { runProgram, withoutCredentials } from "../../../checkout/program.ts";
import type { Repository } from "../../../checkout/repository.ts";
import { withScratchCopy } from "../../../checkout/scratch.ts";
import type { Settings } from "../../../plans/settings/settings.ts";

/** Why the commit with this patch fails a check. */
export type Check = (patch: string) => Promise<string | undefined>;

interface CheckSetup {
  commit: string;
  settings: Settings;
  progress(message: string): void;
}

/** Lends the configured checks, in a copy of their own. If one fails without any fix, says so instead. */
export async function withChecks(
  repository: Repository,
  { commit, settings, progress }: CheckSetup,
  use: (check: Check) => Promise<void>,
): Promise<string | undefined> {
  const { checks = [], "check-seconds": seconds = 600 } = settings.monster ?? {};
  if (checks.length === 0) return use(async () => undefined).then(() => undefined);

  const source = { ...repository, root: repository.copiedFrom ?? repository.root };
  const inCopy = async ({ root }: Repository): Promise<string | undefined> => {
    const firstFailure = async (limit: number): Promise<[string, boolean] | undefined> => {
      for (const command of checks) {
        progress(`Running ${command}`);
        const { exitCode, timedOut } = await runProgram([...shellOf(root), command], {
          cwd: root,
          timeoutMs: limit * 1000,
          env: environmentFor(source.root, root),
        });
        if (exitCode !== 0) return [command, timedOut];
      }
      return undefined;
    };
    const base = await firstFailure(seconds);
    if (base)
      return `cannot be checked: ${base[0]} ${base[1] ? `takes over ${seconds} s` : "already fails"} on the base commit`;
    await use(async (patch) => {
      await git(root, ["reset", "--hard", "--quiet", commit]);
      await git(root, ["apply", "--whitespace=nowarn"], { input: patch });
      // Twice the time, so that a check close to its limit is not blamed on the fix.
      const failure = await firstFailure(seconds * 2);
      return failure && `makes ${failure[0]} ${failure[1] ? "time out" : "fail"}`;
    });
    return undefined;
  };
  progress("Copying the installed packages for the checks");
  return withScratchCopy(source, commit, inCopy, { isolated: true });
}

/** Ours, less credentials and git's variables. A path into the user's checkout leads into the copy instead. */
function environmentFor(source: string, root: string): NodeJS.ProcessEnv {
  const relocate = (value: string): string =>
    value.split(source).reduce((text, rest) => text + (/^($|[\\/:;"'\s])/.test(rest) ? root : source) + rest);
  const inherited = Object.entries(withoutCredentials())
    .filter(([name]) => !/^GIT_/i.test(name))
    .map(([name, value = ""]) => [name, relocate(value)]);
  const PATH = [path.join(root, "node_modules", ".bin"), relocate(process.env.PATH ?? "")].join(
    path.delimiter,
  );
  // With CI set, test runners neither watch nor write new snapshots.
  return { ...Object.fromEntries(inherited), ...noReinstall, PATH, PWD: root, CI: "true", NO_COLOR: "1" };
}

/** Or pnpm would reinstall, because the packages have moved. */
const noReinstall = {
  npm_config_verify_deps_before_run: "false",
  pnpm_config_verify_deps_before_run: "false",
};

function shellOf(root: string): string[] {
  if (existsSync(path.join(root, ".pnp.cjs"))) return ["yarn", "exec"];
  return process.platform === "win32" ? ["cmd.exe", "/d", "/s", "/c"] : ["sh", "-c"];
}
