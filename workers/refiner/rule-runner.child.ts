import { closeSync, openSync, writeFileSync } from "node:fs";
import path from "node:path";
import { text as readAll } from "node:stream/consumers";
import { openEngine } from "../../checkout/scan/engine.ts";
import { describeError, FactoryError } from "../../plans/errors.ts";
import { RepositoryTests } from "./examples/from-repository.ts";
import type { Answer, ExamineRequest, Job, Task, Tasks } from "./protocol.ts";
import { splitRuleId } from "./rule-id.ts";
import { loadRule } from "./runner/load-rule.ts";
import { findOwnRules } from "./runner/own-rules.ts";
import { RepositoryConfig } from "./runner/repository-config.ts";
import { warmSubject } from "./runner/warm-up.ts";

const job = JSON.parse(await readAll(process.stdin)) as Job;
// Otherwise typescript-eslint expects to see each file only once.
process.env.TSESTREE_SINGLE_RUN = "false";
// The function that a crash is laid to may be far below the library that threw.
Error.stackTraceLimit = 40;
const { eslint } = await openEngine(job.flags);
const repository = new RepositoryConfig(job.repositoryRoot, eslint, job.directory, job.files);
const tests = new RepositoryTests(job.repositoryRoot, job.sources, job.candidates);

/** The repository's own rule comes before a core rule of its name, which `eslint/NAME` still selects. */
async function withOwnRule(request: ExamineRequest): Promise<ExamineRequest> {
  const { plugin, name } = splitRuleId(request.rule);
  if (plugin === "eslint") return { ...request, rule: name, ruleFile: undefined };
  const own = await findOwnRules(repository, job, name);
  const match = own.find(({ rule, ruleFile }) =>
    request.module
      ? ruleFile === request.module
      : plugin
        ? rule === request.rule
        : splitRuleId(rule).name === name,
  );
  return { ...request, ruleFile: request.module, ...match };
}

const handlers: { [Kind in Task]: (request: Tasks[Kind]["request"]) => Promise<Tasks[Kind]["reply"]> } = {
  async survey() {
    const own = await findOwnRules(repository, job);
    if (own.length === 0 && repository.failure) throw repository.failure;
    return own;
  },

  async examine(given) {
    const request = given.isNamedByUser ? await withOwnRule(given) : given;
    return (await import("./search/prepare.ts")).prepareAndExamine(repository, tests, job.files, request);
  },

  async rerun(reproducer) {
    // A rule that no config loads has an id of our making, and an agent gives nothing but that id.
    const isUnplaced =
      !reproducer.module && !reproducer.ruleFile && splitRuleId(reproducer.rule).plugin === "local";
    const own = isUnplaced
      ? (await findOwnRules(repository, job)).find(({ rule }) => rule === reproducer.rule)
      : undefined;
    const loaded = await loadRule(repository, own ?? reproducer);
    if (!loaded) return { status: "silenced", reason: "The rule no longer exists." };
    const examples = [reproducer, reproducer.witness ?? reproducer];
    const subject = await warmSubject(repository, {
      id: reproducer.rule,
      ...loaded,
      sourceText: "",
      examples,
    });
    const result = await (await import("./search/rerun.ts")).rerun(subject, reproducer);
    if (!repository.failure) return result;
    // The fault may show only under the config's settings.
    if (result.status !== "reproduces" && !reproducer.parser && !reproducer.lacksConfig)
      return { status: "unknown", reason: "The ESLint config does not load." };
    return "enabled" in result ? { ...result, lacksConfig: true } : result;
  },
};

async function answer(request: unknown): Promise<Answer<unknown>> {
  try {
    return { reply: await handlers[job.task](request as never) };
  } catch (error) {
    if (error instanceof FactoryError)
      return { failure: { code: error.code, message: error.message, remedy: error.remedy } };
    const message = `The config or the rule could not be loaded: ${describeError(error)}`;
    return { failure: { code: "eslint_failed", message, remedy: "Check that ESLint itself runs here." } };
  }
}

/** Undefined if another child has taken the request. */
function take(index: number): number | undefined {
  try {
    return openSync(path.join(job.answersFolder, String(index)), "wx");
  } catch {
    return undefined;
  }
}

for (const [index, request] of job.requests.entries()) {
  const file = take(index);
  if (file === undefined) continue;
  // Messages and errors name files, and a scratch copy has another path on every run.
  const line = JSON.stringify(await answer(request)).replaceAll(
    JSON.stringify(job.repositoryRoot + path.sep).slice(1, -1),
    "",
  );
  writeFileSync(file, `${line}\n`);
  closeSync(file);
  if (performance.now() > job.takesForMs) break;
}
// Plugins leave watchers and threads behind.
process.exit(0);
