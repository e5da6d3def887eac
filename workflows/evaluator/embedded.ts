import { deflateSync, inflateSync } from "fflate";
import { FactoryError } from "../../plans/errors.ts";
import { QUICK_MS, runCopy } from "./run.ts";
import { badEvaluator, readScript, scriptOf, type Script } from "./script.ts";

/** The variables that freeze an evaluator into a lock file. Packed, it is small and can hold no expression. */
export async function embedScript(root: string, file: string): Promise<Record<string, string>> {
  const script = readScript(root, file);
  if (!script) throw badEvaluator(file, "does not exist");
  await runCopy(script, (copy) => ["-n", copy], QUICK_MS);
  return {
    ESLINT_FACTORY_EVALUATOR_PATH: file,
    ESLINT_FACTORY_EVALUATOR_DIGEST: script.digest,
    // Unlike zlib's, these bytes are the same on every version of Node, so a lock file never seems stale.
    ESLINT_FACTORY_EVALUATOR: Buffer.from(deflateSync(Buffer.from(script.text))).toString("base64"),
  };
}

/** The evaluator that `embedScript` froze. */
export function embeddedScript(env: NodeJS.ProcessEnv): { script: Script; file: string } {
  const script = scriptOf(unpack(env.ESLINT_FACTORY_EVALUATOR ?? ""));
  if (script.digest === env.ESLINT_FACTORY_EVALUATOR_DIGEST) {
    return { script, file: env.ESLINT_FACTORY_EVALUATOR_PATH ?? "" };
  }
  throw new FactoryError(
    "digest_mismatch",
    "The evaluator in this workflow does not have the digest that it was compiled with.",
    "Run `eslint-factory compile` and commit the lock file.",
  );
}

function unpack(packed: string): string {
  try {
    return new TextDecoder().decode(inflateSync(Buffer.from(packed, "base64")));
  } catch {
    return "";
  }
}
