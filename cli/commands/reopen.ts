import { reopenOutput } from "../../factory/hosts/outputs.ts";
import type { Invocation, Reply } from "../command.ts";
import { outputJson } from "../local-outputs.ts";

export default async function reopen({ repository, args }: Invocation): Promise<Reply> {
  const { item, wasOpen } = await reopenOutput(await repository(), args[0]);
  return {
    json: outputJson(item),
    text: () => `${wasOpen ? "Already open" : "Reopened"} ${item.number}: ${item.title}`,
  };
}
