import { dismissOutput } from "../../factory/hosts/outputs.ts";
import type { Invocation, Reply } from "../command.ts";
import { outputJson } from "../local-outputs.ts";

export default async function dismiss({ repository, args }: Invocation): Promise<Reply> {
  const item = await dismissOutput(await repository(), args[0]);
  const { number, title } = item;
  return {
    json: outputJson(item),
    text: () =>
      `Dismissed ${number}: ${title}\nIt will not be proposed again. To undo: eslint-factory reopen ${number}`,
  };
}
