import type { Repository } from "../../checkout/repository.ts";
import { findMemory } from "../../factory/delivery/memory.ts";
import { localStore } from "../../factory/hosts/local/host.ts";
import { OutputFiles, type LocalOutput } from "../../factory/hosts/local/output-files.ts";
import { columns } from "../columns.ts";
import type { Invocation, Reply } from "../command.ts";
import { findOutput, kindNames, listOutputs, noSuchOutput, outputJson, stateName } from "../local-outputs.ts";

export default async function show(invocation: Invocation): Promise<Reply> {
  const repository = await invocation.repository();
  const [id] = invocation.args;
  if (id === undefined) return showAll(await listOutputs(repository));
  return id.startsWith("memory-")
    ? showMemory(repository, id)
    : showOne(repository, await findOutput(repository, id));
}

function showAll(outputs: LocalOutput[]): Reply {
  const rows = outputs.map((output) => [
    String(output.number),
    stateName(output),
    kindNames[output.kind],
    output.title,
  ]);
  return {
    json: { outputs: outputs.map(outputJson) },
    text: () =>
      rows.length > 0
        ? columns(rows).join("\n")
        : "There are no outputs yet. Start with `eslint-factory run`.",
  };
}

function showOne(repository: Repository, output: LocalOutput): Reply {
  const { number, kind, worker, title, body, labels, comments, change } = output;
  const patch = change && new OutputFiles(repository).patch(number);
  const parts = [
    `# ${title}`,
    `${kindNames[kind]} ${number} by ${worker}, ${stateName(output)}`,
    body,
    ...comments.map((comment) => `---\n\n${comment}`),
    patch?.trimEnd(),
    change && output.state === "open" && `Make it a branch: eslint-factory apply ${number}`,
  ];
  return {
    json: { ...outputJson(output), body, labels, comments, base_commit: change?.baseCommit, patch },
    text: () => parts.filter(Boolean).join("\n\n"),
  };
}

async function showMemory(repository: Repository, id: string): Promise<Reply> {
  const memory = await findMemory(localStore(repository), id);
  if (!memory) throw noSuchOutput(id);
  return { json: { id, memory }, text: () => JSON.stringify(memory, null, 2) };
}
