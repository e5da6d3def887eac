import { randomUUID } from "node:crypto";
import os from "node:os";
import path from "node:path";
import type { ESLint, Linter } from "eslint";
import { findConfig, requireFromLintRoot } from "./installation.ts";

export interface Engine {
  /** Set up by ESLint's own command line, so flat or legacy as it chooses, with every flag applied. */
  eslint: ESLint;
  version: string;
  /** The absolute paths that these patterns would lint, found without parsing anything. */
  findFiles(patterns: string[]): Promise<string[]>;
  /** The method through which every version of ESLint passes every file. */
  linterPrototype: Linter;
}

type EngineClass = typeof ESLint | undefined;

/**
 * In a child started by `runInLintRoot`: starts the repository's `eslint` command and takes over as it is
 * about to lint. ESLint itself prints bad flags and unhandled errors to stderr, and exits with 2.
 */
export function openEngine(flags: readonly string[]): Promise<Engine> {
  const load = requireFromLintRoot();
  const manifest = load.resolve("eslint/package.json");
  const { version } = load(manifest) as { version: string };
  if (parseInt(version) < 8) throw new Error(`ESLint ${version} is too old. Upgrade to version 8 or later.`);
  if (parseInt(version) === 9 && findConfig(process.cwd())?.format === "legacy") {
    process.env.ESLINT_USE_FLAT_CONFIG ??= "false";
  }

  const api = load("eslint") as { ESLint: EngineClass; Linter: typeof Linter };
  const others = (parseInt(version) < 10 ? load("eslint/use-at-your-own-risk") : {}) as Record<
    string,
    EngineClass
  >;
  const linterPrototype = api.Linter.prototype;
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
        const findFiles = (patterns: string[]): Promise<string[]> =>
          listFiles(this, linterPrototype, patterns);
        resolve({ eslint: this, version, linterPrototype, findFiles });
        return new Promise(() => {});
      };
    }
    load(command);
  });
}

/** ESLint has no call that only lists files, so it lints them with a linter that does nothing. */
async function listFiles(eslint: ESLint, linterPrototype: Linter, patterns: string[]): Promise<string[]> {
  const { verifyAndFix } = linterPrototype;
  linterPrototype.verifyAndFix = () => ({ fixed: false, output: "", messages: [] });
  try {
    const results = await eslint.lintFiles(patterns);
    // The only message left is the notice that a named file is ignored.
    return results.flatMap(({ filePath, messages }) => (messages.length === 0 ? [filePath] : [])).sort();
  } finally {
    linterPrototype.verifyAndFix = verifyAndFix;
  }
}
