import { randomUUID } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import type { ESLint, Linter, SourceCode } from "eslint";
import { asksForFlatConfig, findConfig, requireFromLintRoot } from "./installation.ts";

export interface Engine {
  /** Set up by ESLint's own command line, so flat or legacy as it chooses, with every flag applied. */
  eslint: ESLint;
  version: string;
  /**
   * The absolute paths that these patterns would lint, found without parsing anything. They are in ESLint's
   * order, on which a result can depend. For a narrowed root, pass its `within` too.
   */
  findFiles(patterns: string[], within?: string[]): Promise<string[]>;
  /** Those of these absolute paths that no ignore rule covers, whether or not a config applies to them. */
  notIgnored(files: string[]): Promise<string[]>;
  /** Lints one of the files that were found, exactly as the command would. */
  lint(file: string, text: string, choice?: RuleChoice): Linted;
}

export interface RuleChoice {
  /** Which messages' fixes to apply. */
  fix?(message: Linter.LintMessage): boolean;
  /** Which rules to run. ESLint 8 and legacy configs run all. */
  ruleFilter?(rule: { ruleId: string }): boolean;
  /** Report unused disable comments, whatever the config says. */
  reportUnusedDisableDirectives?: true;
}

export interface Linted extends Linter.FixReport {
  suppressedMessages: Linter.SuppressedLintMessage[];
  parsed: SourceCode | undefined;
  /** Why no rule could run on the file. ESLint also marks lesser troubles as `fatal`, and those are findings. */
  unparsed: Linter.LintMessage | undefined;
}

export const isParseError = ({ fatal, message }: Linter.LintMessage): boolean =>
  fatal === true && /^(Parsing error|Preprocessing error|Configured parser)/.test(message);

type EngineClass = typeof ESLint | undefined;

/**
 * In a child started by `runInLintRoot`: starts the repository's `eslint` command and takes over as it is
 * about to lint. ESLint itself prints bad flags and unhandled errors to stderr, and exits with 2.
 */
export function openEngine(flags: readonly string[]): Promise<Engine> {
  const load = requireFromLintRoot();
  const manifest = load.resolve("eslint/package.json");
  const { version } = load(manifest) as { version: string };
  if (parseInt(version) < 8) throw new Error(`ESLint ${version} is too old.`);
  if (
    parseInt(version) === 9 &&
    findConfig(process.cwd())?.format === "legacy" &&
    !asksForFlatConfig(flags)
  ) {
    process.env.ESLINT_USE_FLAT_CONFIG ??= "false";
  }

  const api = load("eslint") as { ESLint: EngineClass; Linter: typeof Linter };
  const others = (parseInt(version) < 10 ? load("eslint/use-at-your-own-risk") : {}) as Record<
    string,
    EngineClass
  >;
  const command = path.join(path.dirname(manifest), "bin/eslint.js");
  // A run without --cache deletes the cache file, so it must not be the user's.
  const noCache = ["--cache-location", path.join(os.tmpdir(), randomUUID())];
  // typescript-eslint reads the arguments too, to choose its faster single-run mode.
  process.argv = [process.execPath, command, ...flags, ...noCache, "."];

  return new Promise((resolve) => {
    for (const engineClass of new Set([api.ESLint, others.FlatESLint, others.LegacyESLint])) {
      if (!engineClass) continue;
      const { lintFiles } = engineClass.prototype;
      engineClass.prototype.lintFiles = function (this: ESLint) {
        engineClass.prototype.lintFiles = lintFiles;
        resolve({ eslint: this, version, ...deferLinting(this, api.Linter.prototype, version) });
        return new Promise(() => {});
      };
    }
    load(command);
  });
}

/**
 * ESLint has no call that only lists files, and one throwing rule loses it every result. But each version
 * hands each file to `verifyAndFix`, so we note those calls as it walks, and make them later one by one.
 */
function deferLinting(
  eslint: ESLint,
  linterPrototype: Linter,
  version: string,
): Omit<Engine, "eslint" | "version"> {
  const calls = new Map<
    string,
    { linter: Linter; config: Linter.Config | Linter.Config[]; options: Linter.FixOptions }
  >();
  const { verifyAndFix } = linterPrototype;
  let listing = false;
  linterPrototype.verifyAndFix = function (this: Linter, text, config, given) {
    const options = given as Linter.FixOptions;
    if (!listing) return verifyAndFix.call(this, text, config, options);
    calls.set(options.filename ?? "", { linter: this, config, options });
    return { fixed: false, output: "", messages: [] };
  };

  const list = (patterns: string[]): Promise<ESLint.LintResult[]> => {
    listing = true;
    return withQuickReads(() => eslint.lintFiles(patterns)).finally(() => (listing = false));
  };
  // Only the class for flat configs can look for its one file.
  const isFlat = "findConfigFile" in eslint;

  return {
    async findFiles(patterns, within) {
      // A legacy config treats a file that is named unlike one that it comes upon, by extension and leading dot.
      const chosen = within && !isFlat ? new Set(patterns) : undefined;
      const found = (await list(chosen && within ? within : patterns)).map(({ filePath }) => filePath);
      return found.filter((file) => calls.has(file) && (chosen?.has(file) ?? true));
    },
    async notIgnored(files) {
      // A flat config also calls a file ignored if nothing in it applies. Only the warning tells the two apart,
      // and in version 8 not even that: there we ask about a JavaScript file of the same name.
      if (isFlat && parseInt(version) > 8) {
        const results = files.length > 0 ? await list(files) : [];
        const isIgnored = ({ message }: Linter.LintMessage): boolean =>
          !message.includes("no matching config");
        return results.flatMap(({ filePath, messages }) => (messages.some(isIgnored) ? [] : filePath));
      }
      const ignored = await Promise.all(
        files.map((file) => eslint.isPathIgnored(isFlat ? `${file}.js` : file)),
      );
      return files.filter((_, index) => !ignored[index]);
    },
    lint(file, text, choice) {
      const call = calls.get(file);
      if (!call) throw new Error(`${file} is not among the files that were found.`);
      const { linter, config, options } = call;
      let hasBlocks = false;
      const filterCodeBlock = (name: string, block: string): boolean => {
        hasBlocks = true;
        return options.filterCodeBlock?.(name, block) ?? true;
      };
      const report = linter.verifyAndFix(text, config, {
        ...options,
        filterCodeBlock,
        ...choice,
      } as Linter.FixOptions);
      // ESLint before 8.8 does not list suppressed messages.
      const { getSuppressedMessages } = linter as {
        getSuppressedMessages?(): Linter.SuppressedLintMessage[];
      };
      const suppressedMessages = getSuppressedMessages?.call(linter) ?? [];
      const parsed = linter.getSourceCode();

      let unparsed = report.messages.find(isParseError);
      if (unparsed && hasBlocks) {
        // A processor cut blocks out of the file, as from Markdown. It is broken only if it fails without them.
        const isWhole = (_name: string, block: string): boolean =>
          block === report.output.replace(/^\uFEFF/, "");
        unparsed = linter
          .verify(report.output, config, { ...options, filterCodeBlock: isWhole })
          .find(isParseError);
      }
      return { ...report, suppressedMessages, parsed, unparsed };
    },
  };
}

/** ESLint reads each file that it lists with four trips to the thread pool, which is most of a cached scan. */
async function withQuickReads<Result>(action: () => Promise<Result>): Promise<Result> {
  const { readFile } = fs.promises;
  const quick = async (...args: Parameters<typeof readFile>): Promise<string | Buffer> =>
    typeof args[0] === "string" ? fs.readFileSync(args[0], args[1] as BufferEncoding) : readFile(...args);
  fs.promises.readFile = quick as typeof readFile;
  try {
    return await action();
  } finally {
    fs.promises.readFile = readFile;
  }
}
