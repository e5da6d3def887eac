import { checkWorkingTree, type CheckOptions } from "../../checkout/check/check.ts";
import { toSarif } from "../../checkout/scan/sarif.ts";
import type { Invocation, Reply } from "../command.ts";
import { annotationsOf, describeCheck } from "./check-text.ts";
import { exitCodes, withSarif, type SarifOption } from "./scan-reply.ts";

export default async function checkCommand(
  invocation: Invocation<CheckOptions & SarifOption>,
): Promise<Reply> {
  const { options, json } = invocation;
  const result = await checkWorkingTree(invocation, options);
  const annotations = process.env.GITHUB_ACTIONS === "true" ? annotationsOf(result) : [];
  // A runner reads annotations from either stream, and a JSON document must have stdout to itself.
  if (json || options.sarif === true) annotations.forEach(invocation.warn);
  return withSarif(invocation, () => toSarif({ ...result, diagnostics: result.added }), {
    json: result,
    text: () => [...annotations, describeCheck(result)].join("\n"),
    exitCode: exitCodes[result.verdict],
  });
}
