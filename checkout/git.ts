import { execFile, type ExecFileException } from "node:child_process";
import { FactoryError } from "../plans/errors.ts";
import { diskFull } from "./disk.ts";

export interface GitOptions {
  input?: string | Uint8Array;
  env?: NodeJS.ProcessEnv;
}

export class GitError extends FactoryError {
  constructor(
    args: readonly string[],
    readonly exitCode: number | undefined,
    readonly stderr: string,
    readonly stdout: string,
  ) {
    const command = args.find((word) => /^[a-z][a-z-]*$/.test(word));
    super(
      "git_failed",
      `git ${command} failed: ${stderr.trim()}`,
      "Correct what git reports, then try again.",
    );
  }
}

/** Commits that the factory makes for itself need no identity on the machine. */
export const factoryIdentity = {
  GIT_AUTHOR_NAME: "eslint-factory",
  GIT_AUTHOR_EMAIL: "eslint-factory@noreply.invalid",
  GIT_COMMITTER_NAME: "eslint-factory",
  GIT_COMMITTER_EMAIL: "eslint-factory@noreply.invalid",
};

// Set when we are started from a git hook; they would point every call at the user's repository and index.
const locatingVariables = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY|NAMESPACE)$/;

/** The user's settings that would run their programs, change git's output, or fail in a scratch copy. */
const overrides = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  // Scratch copies lie deep in the temporary folder, and Windows would stop their paths at 260 characters.
  "core.longpaths=true",
  "core.quotePath=false",
  "core.safecrlf=false",
  "core.splitIndex=false",
  "log.showSignature=false",
  "submodule.recurse=false",
].flatMap((setting) => ["-c", setting]);

/** No hook runs, nothing prompts, messages are in English, and reading never rewrites the user's index. */
export function gitInvocation(
  args: readonly string[],
  env?: NodeJS.ProcessEnv,
): { args: string[]; env: NodeJS.ProcessEnv } {
  const inherited = Object.entries(process.env).filter(([name]) => !locatingVariables.test(name));
  return {
    args: [...overrides, ...args],
    env: {
      ...Object.fromEntries(inherited),
      GIT_OPTIONAL_LOCKS: "0",
      GIT_TERMINAL_PROMPT: "0",
      LC_ALL: "C",
      ...env,
    },
  };
}

export function gitBytes(cwd: string, args: readonly string[], options: GitOptions = {}): Promise<Buffer> {
  const invocation = gitInvocation(args, options.env);
  return new Promise((resolve, reject) => {
    const child = execFile(
      "git",
      invocation.args,
      { cwd, env: invocation.env, encoding: "buffer", maxBuffer: Infinity },
      (error, stdout, stderr) =>
        error ? reject(failureOf(error, cwd, args, String(stderr), String(stdout))) : resolve(stdout),
    );
    // Git may exit before reading its input; the callback reports why.
    child.stdin?.on("error", () => {}).end(options.input);
  });
}

/** Only a failure that git itself reports is a `GitError`, since callers read some of those as "not found". */
function failureOf(
  { code }: ExecFileException,
  cwd: string,
  args: readonly string[],
  stderr: string,
  stdout: string,
): FactoryError {
  if (code === "ENOENT") {
    const remedy = "Check that the folder exists and that git is on PATH.";
    return new FactoryError("no_git", `git could not start in ${cwd}.`, remedy);
  }
  if (/^(?!remote:).*(No space left on device|Out of diskspace)/m.test(stderr)) return diskFull();
  return new GitError(args, typeof code === "number" ? code : undefined, stderr, stdout);
}

/** Stdout as text, less its final newline. */
export async function git(cwd: string, args: readonly string[], options?: GitOptions): Promise<string> {
  return String(await gitBytes(cwd, args, options)).replace(/\n$/, "");
}

/** For questions that git answers with exit 1, such as `rev-parse --verify --quiet` and `config --get`. */
export async function gitIfPresent(
  cwd: string,
  args: readonly string[],
  options?: GitOptions,
): Promise<string | undefined> {
  try {
    return await git(cwd, args, options);
  } catch (error) {
    if (error instanceof GitError && error.exitCode === 1) return undefined;
    throw error;
  }
}

/** The records of a command that was given `-z`. */
export async function gitRecords(
  cwd: string,
  args: readonly string[],
  options?: GitOptions,
): Promise<string[]> {
  return String(await gitBytes(cwd, args, options))
    .split("\0")
    .slice(0, -1);
}
