import type { Repository } from "../../repository.ts";
import type { Input } from "../protocol.ts";
import { needsAnotherRun, withEveryProjectDue } from "../reuse/types/type-order.ts";
import type { LintRoot } from "../roots.ts";
import { runEslint, type EslintRun } from "../run-eslint.ts";

/** After these, nothing is reused, which is always exact. */
const MOST_RETRIES = 2;

/** Lints a root, reusing `earlier`. If a report then needs a checker that has seen every file before it, it lints again. */
export async function runTraced(
  repository: Repository,
  root: LintRoot,
  earlier: Pick<EslintRun, "result" | "bases"> | undefined,
  onLoaded?: (inputs: Input[]) => void,
  retries = 0,
): Promise<EslintRun> {
  const task = { kind: "trace", earlier: earlier?.bases, cacheDir: repository.cacheDir } as const;
  const first = await runEslint(repository, root, task, { earlier: earlier?.result, onLoaded });
  if (!first.bases || !first.inputs || !earlier || !needsAnotherRun(first.bases)) return first;

  const start = retries < MOST_RETRIES ? { ...first, bases: withEveryProjectDue(first.bases) } : undefined;
  const { result, inputs, ...rest } = await runTraced(repository, root, start, undefined, retries + 1);
  return {
    ...rest,
    result: { ...result, reused: Math.min(result.reused, first.result.reused) },
    inputs: inputs && {
      shared: [...first.inputs.shared, ...inputs.shared],
      whole: [...first.inputs.whole, ...inputs.whole],
      since: first.inputs.since,
      isComplete: first.inputs.isComplete && inputs.isComplete,
    },
  };
}
