import path from "node:path";
import { openRepository } from "../../checkout/repository.ts";
import { OutputFiles } from "../../factory/hosts/local/output-files.ts";
import { makeBranch } from "../../factory/hosts/local/pull-requests.ts";
import { FactoryError } from "../../plans/errors.ts";
import { shellWord } from "../../prompts/markdown.ts";
import type { Invocation, Reply } from "../command.ts";
import { findOutput, outputJson } from "../local-outputs.ts";

export default async function apply(invocation: Invocation): Promise<Reply> {
  const repository = await invocation.repository();
  const output = await findOutput(repository, invocation.args[0]);
  if (output.state === "rejected") {
    throw new FactoryError(
      "dismissed",
      `Output ${output.number} was dismissed.`,
      `Undo that first: \`eslint-factory reopen ${output.number}\`.`,
    );
  }

  const { target } = output;
  const home = target ? await openRepository(path.resolve(repository.root, target.root)) : repository;
  const git = target ? `git -C ${shellWord(path.relative(invocation.cwd, home.root))}` : "git";
  const { branch, commit, created } = await makeBranch(home, new OutputFiles(repository), output);
  return {
    json: { ...outputJson(output), branch, commit, created },
    text: () =>
      [
        created
          ? `Made the branch ${branch}. Your working tree is unchanged.`
          : `The branch ${branch} exists already, and was left as it is.`,
        "",
        `  Try it:   ${git} switch ${branch}`,
        `  Take it:  ${git} merge ${branch}`,
      ].join("\n"),
  };
}
