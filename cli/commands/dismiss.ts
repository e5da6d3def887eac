import { OutputFiles } from "../../factory/hosts/local/output-files.ts";
import { FactoryError } from "../../plans/errors.ts";
import type { Invocation, Reply } from "../command.ts";
import { findOutput, outputJson } from "../local-outputs.ts";

export default async function dismiss(invocation: Invocation): Promise<Reply> {
  const repository = await invocation.repository();
  const output = await findOutput(repository, invocation.args[0]);
  const { number, title, state } = output;
  if (state === "merged")
    throw new FactoryError(
      "merged",
      `Output ${number} is already merged.`,
      "Revert its commit with git if you do not want it.",
    );

  if (state !== "rejected") new OutputFiles(repository).setDismissed(number, true);
  return {
    json: outputJson({ ...output, state: "rejected" }),
    text: () =>
      `Dismissed ${number}: ${title}\nIt will not be proposed again. To undo: eslint-factory reopen ${number}`,
  };
}
