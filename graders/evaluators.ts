import { timestamp } from "../plans/date.ts";
import { loadWorker } from "../workers/registry.ts";
import { FactoryError } from "../plans/errors.ts";
import { readWorkflows } from "../workflows/declarations.ts";
import { readScript, type Script } from "../workflows/evaluator/script.ts";
import { evaluatorPath, termsOf } from "./definitions.ts";
import { freeze } from "./freeze.ts";
import { commitOf, type Records } from "./records.ts";

export interface Evaluator {
  script: Script;
  /** Its place in the repository. It has none until it is adopted. */
  file?: string;
}

/** By profile, the file that its workflow source names. */
export async function registeredEvaluators(root: string): Promise<Map<string, string>> {
  const { workers } = await readWorkflows(root);
  return new Map(
    workers.flatMap(({ source: { name, frontmatter } }) => {
      const file = frontmatter.graders?.["operational-value"].run;
      return file ? [[name, file] as const] : [];
    }),
  );
}

/** The repository's own evaluator. Without one, ours serves, adopted at the worker's first run. */
export async function currentEvaluator(
  records: Records,
  profile: string,
  registered: string | undefined,
): Promise<Evaluator> {
  const file = registered ?? evaluatorPath(profile);
  const script = readScript(records.repository.root, file);
  if (script) return { script, file };
  if (registered) throw noEvaluator(profile, `${file} does not exist`);

  const builtIn = await loadWorker(profile);
  if (!builtIn) throw noEvaluator(profile, "its workflow names no evaluator");
  for (const attempt of records.attempts.filter((other) => other.profile === profile)) {
    const commit = commitOf(records, attempt);
    if (!commit) continue;
    const adoption = { commit, adoptedAt: timestamp(attempt.startedAt) };
    const { repository } = records.host.repository;
    return { script: freeze(termsOf(profile, builtIn, { repository, adoption, ledger: {} })) };
  }
  throw noEvaluator(profile, "none of its runs has recorded any evidence");
}

function noEvaluator(profile: string, why: string): FactoryError {
  return new FactoryError(
    "not_measurable",
    `${profile} cannot be graded: ${why}.`,
    "docs/graders.md says how a worker gets its evaluator.",
  );
}
