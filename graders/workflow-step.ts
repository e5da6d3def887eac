import { deflateSync, inflateSync } from "fflate";
import { FactoryError } from "../plans/errors.ts";
import { archiveName } from "./archive.ts";
import { checkSyntax } from "./execute.ts";
import { badEvaluator, readScript, scriptOf, type Script } from "./script.ts";

const FOLDER = "eslint-factory-graders";

/** What a compiled workflow needs in order to grade its own run. */
export interface GradingStep {
  env: Record<string, string>;
  /** Of the `eslint-factory` command. */
  args: string[];
  /** To upload afterwards. */
  artifact: { name: string; path: string };
}

/** Freezes an evaluator into a lock file. Packed, it holds no `${{` and stays far below the size of a variable. */
export async function gradingStep(root: string, file: string): Promise<GradingStep> {
  const script = readScript(root, file);
  if (!script) throw badEvaluator(file, "does not exist");
  await checkSyntax(script);
  return {
    env: {
      ESLINT_FACTORY_EVALUATOR_PATH: file,
      ESLINT_FACTORY_EVALUATOR_DIGEST: script.digest,
      // Unlike zlib's, these bytes are the same on every version of Node, so a lock file never seems stale.
      ESLINT_FACTORY_EVALUATOR: Buffer.from(deflateSync(Buffer.from(script.text))).toString("base64"),
    },
    args: ["grade-this-run", "--out", FOLDER],
    artifact: { name: archiveName("${{ github.run_attempt }}"), path: FOLDER },
  };
}

/** The evaluator that `gradingStep` froze. */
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
