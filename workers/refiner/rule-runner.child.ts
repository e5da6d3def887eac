import { appendFileSync, existsSync } from "node:fs";
import path from "node:path";
import { text as readAll } from "node:stream/consumers";
import { openEngine } from "../../checkout/scan/engine.ts";
import { describeError, FactoryError } from "../../plans/errors.ts";
import type { Answer, Job, RuleRef, Task, Tasks } from "./protocol.ts";
import type { Example } from "./reproducer.ts";
import { findOwnRules, importRule } from "./runner/own-rules.ts";
import { RepositoryConfig } from "./runner/repository-config.ts";
import type { Subject } from "./runner/subject.ts";
import { warmSubject } from "./runner/warm-up.ts";
import { stopwatch } from "./runner/watchdog.ts";

let sinceLastAnswer = stopwatch();
const job = JSON.parse(await readAll(process.stdin)) as Job;
// Otherwise typescript-eslint expects to see each file only once.
process.env.TSESTREE_SINGLE_RUN = "false";
const { eslint } = await openEngine(job.flags);
const repository = new RepositoryConfig(job.repositoryRoot, eslint, job.directory, job.files);

async function subjectOf(
  { rule: id, module }: RuleRef,
  examples: Example[],
  sourceText = "",
): Promise<Subject | undefined> {
  const file = module && path.resolve(job.repositoryRoot, module);
  const rule = file ? existsSync(file) && (await importRule(file)) : await repository.findRule(id);
  const filenames = examples.flatMap(({ filename }) => filename ?? []);
  return rule ? warmSubject(repository, { id, rule, sourceText, filenames }, examples) : undefined;
}

const handlers: { [Kind in Task]: (request: Tasks[Kind]["request"]) => Promise<Tasks[Kind]["reply"]> } = {
  survey: ({ candidates }) => findOwnRules(repository, candidates),

  async examine(request) {
    const subject = await subjectOf(request, request.examples, request.sourceText);
    if (!subject) {
      const { module, rule } = request;
      const problem = module
        ? `${module} exports no ESLint rule.`
        : `The ESLint config has no rule named ${rule}.`;
      const remedy = module
        ? "Name a file that exports an object with a create function."
        : "Use the id that ESLint prints, such as plugin/name, or the path of the rule's file.";
      throw new FactoryError("no_rule", problem, remedy);
    }
    return (await import("./search/examine.ts")).examine(
      subject,
      repository,
      job.files,
      request,
      sinceLastAnswer,
    );
  },

  async rerun(reproducer) {
    const subject = await subjectOf(reproducer, [reproducer, reproducer.witness ?? reproducer]);
    if (!subject) return { status: "silenced", reason: "The rule no longer exists." };
    return (await import("./search/rerun.ts")).rerun(subject, reproducer);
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

for (const request of job.requests) {
  // Messages and errors name files, and a scratch copy has another path on every run.
  const line = JSON.stringify(await answer(request)).replaceAll(
    JSON.stringify(job.repositoryRoot + path.sep).slice(1, -1),
    "",
  );
  appendFileSync(job.answersFile, `${line}\n`);
  sinceLastAnswer = stopwatch();
}
// Plugins leave watchers and threads behind.
process.exit(0);
