import { json } from "node:stream/consumers";
import type { ESLint } from "eslint";
import { describeError } from "../../../plans/errors.ts";
import type { FormatJob } from "../format.ts";
import { requireFromLintRoot } from "../installation.ts";

const { name, cwd, results, rulesMeta, maxWarningsExceeded } = (await json(process.stdin)) as FormatJob;
const api = requireFromLintRoot()("eslint") as { ESLint: typeof ESLint };
// Formatters print paths relative to the current folder.
process.chdir(cwd);
const eslint = new api.ESLint({ cwd });
// This instance linted nothing, so it could not look the rules up.
eslint.getRulesMetaForResults = () => rulesMeta;
try {
  const formatter = await eslint.loadFormatter(name);
  const text = await formatter.format(results, { maxWarningsExceeded });
  if (text) process.stdout.write(`${text}\n`);
} catch (error) {
  process.stderr.write(describeError(error).replace(/\nRequire stack:[^]*/, ""));
  process.exitCode = 2;
}
