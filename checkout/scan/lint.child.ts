import { openSync, readFileSync, writeFileSync, writeSync } from "node:fs";
import path from "node:path";
import { text as readAll } from "node:stream/consumers";
import type { ESLint, Linter } from "eslint";
import { describeError } from "../../plans/errors.ts";
import { sha256 } from "../../plans/hash.ts";
import { openEngine } from "./engine.ts";
import { lintText, reportsOf } from "./lint-file.ts";
import type { FileResult, LintEvent, LintJob } from "./protocol.ts";
import { ruleSetOf } from "./rule-set.ts";

const job = JSON.parse(await readAll(process.stdin)) as LintJob;
const events = openSync(job.eventsFile, "w");
const emit = (event: LintEvent): void => void writeSync(events, `${JSON.stringify(event)}\n`);
const relative = (file: string): string => path.relative(job.repositoryRoot, file).replaceAll(path.sep, "/");
const tidy = (text: string): string =>
  text.replaceAll(job.repositoryRoot + path.sep, "").replaceAll(job.repositoryRoot, ".");
const told = new Set<string>();

// A single run would judge each later pass of fixes by the types of the first.
if (job.fixRule) process.env.TSESTREE_SINGLE_RUN = "false";
const engine = await openEngine(job.flags);
const files = await engine.findFiles(job.patterns);
emit({ type: "found", eslintVersion: engine.version, files: files.map(relative) });
for (const file of files) emit({ type: "file", file: relative(file), result: await judge(file) });
emit({ type: "done" });
// Plugins leave watchers and threads behind.
process.exit(0);

async function judge(file: string): Promise<FileResult> {
  try {
    const text = readFileSync(file, "utf8");
    const linted = await lintText(engine, file, text, job.fixRule);
    const fatal = linted.result.messages.find((message) => message.fatal);
    if (fatal)
      return {
        state: "unparsed",
        detail: tidy(`${fatal.message}${fatal.line ? ` (line ${fatal.line})` : ""}`),
      };
    if (linted.result.output !== undefined) {
      writeFileSync(file, linted.result.output);
      emit({ type: "fixed", file: relative(file) });
    }
    tellRules(linted.result);
    const rules = ruleSetOf((await engine.eslint.calculateConfigForFile(file)) as Linter.Config, text);
    const key = sha256(JSON.stringify(rules)).slice(0, 16);
    if (!told.has(key)) emit({ type: "rule-set", key, rules });
    told.add(key);
    return { state: "linted", ruleSet: key, reports: reportsOf(linted, text, tidy) };
  } catch (error) {
    return { state: "crashed", detail: tidy(describeError(error)) };
  }
}

function tellRules(result: ESLint.LintResult): void {
  for (const [ruleId, meta] of Object.entries(engine.eslint.getRulesMetaForResults([result]))) {
    if (told.has(ruleId)) continue;
    told.add(ruleId);
    const { url, description } = meta?.docs ?? {};
    emit({
      type: "rule",
      ruleId,
      info: { url, description, type: meta?.type, fixable: Boolean(meta?.fixable) },
    });
  }
}
