import path from "node:path";
import { applyOutput } from "../../factory/hosts/outputs.ts";
import { shellWord } from "../../prompts/markdown.ts";
import type { Invocation, Reply } from "../command.ts";
import { outputJson } from "../local-outputs.ts";

export default async function apply({ repository, args, cwd }: Invocation): Promise<Reply> {
  const { item, root, branch, commit, created } = await applyOutput(await repository(), args[0]);
  const git = item.target ? `git -C ${shellWord(path.relative(cwd, root))}` : "git";
  return {
    json: { ...outputJson(item), branch, commit, created },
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
