import { OutputFiles } from "../../factory/hosts/local/output-files.ts";
import { FactoryError } from "../../plans/errors.ts";
import type { Invocation, Reply } from "../command.ts";
import { findOutput, outputJson } from "../local-outputs.ts";

export default async function reopen(invocation: Invocation): Promise<Reply> {
  const repository = await invocation.repository();
  const { number, title, state } = await findOutput(repository, invocation.args[0]);
  if (state === "merged")
    throw new FactoryError("merged", `Output ${number} is already merged.`, "There is nothing to reopen.");

  const files = new OutputFiles(repository);
  files.setDismissed(number, false);
  const output = files.update(number, {
    state: "open",
    closedAt: undefined,
    ...(state === "expired" && { kept: true }),
  });
  return {
    json: outputJson(output),
    text: () => `${state === "open" ? "Already open" : "Reopened"} ${number}: ${title}`,
  };
}
