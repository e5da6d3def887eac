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
): Promise<EslintRun> {
  const lint = (start: typeof earlier, onStart?: typeof onLoaded): Promise<EslintRun> => {
    const task = { kind: "trace", earlier: start?.bases, cacheDir: repository.cacheDir } as const;
    return runEslint(repository, root, task, { earlier: start?.result, onLoaded: onStart });
  };
  let run = await lint(earlier, onLoaded);
  for (let retry = 0; earlier && retry <= MOST_RETRIES; retry++) {
    if (!run.bases || !run.inputs || !needsAnotherRun(run.bases)) break;
    const start = retry < MOST_RETRIES ? { ...run, bases: withEveryProjectDue(run.bases) } : undefined;
    run = joined({ ...run, inputs: run.inputs }, await lint(start));
  }
  return run;
}

/** The later run's results, which rest on what both runs consulted. */
function joined(
  first: EslintRun & Required<Pick<EslintRun, "inputs">>,
  { result, inputs, ...rest }: EslintRun,
): EslintRun {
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
