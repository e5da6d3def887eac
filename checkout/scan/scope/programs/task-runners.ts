import path from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import picomatch from "picomatch";
import { readJson, scriptsOf, stringsIn } from "../packages.ts";
import { folderAfter, runIn, splitOptions, valuesOf, type Reader, type Step } from "../steps.ts";
import { excluding, select, workspaceAround } from "../workspaces.ts";

/** In its patterns a colon divides a script's name as a slash does a path. */
export const npmRunAll: Reader = async (args, place, packages) => {
  const owner = await packages.nearest(place.folder);
  const asPath = (name: string): string => name.replaceAll(":", "/");
  return splitOptions(args, "max-parallel npm-path").operands.flatMap((task) => {
    const [, pattern, rest = ""] = /^(\S+)(.*)/s.exec(task.replace(/\s\{.*?\}/g, "")) ?? [];
    const names = owner && pattern ? [...scriptsOf(owner).keys()] : [];
    return names
      .filter((name) => picomatch.isMatch(asPath(name), asPath(pattern ?? "")))
      .map((name): Step => ({ kind: "shell", place, text: `npm run ${JSON.stringify(name)}${rest}` }));
  });
};

export const concurrently: Reader = async (args, place, packages) => {
  const owner = await packages.nearest(place.folder);
  const valued = "names:n prefix:p prefix-colors:c success:s max-processes:m timestamp-format:t hide";
  return splitOptions(args, valued).operands.flatMap((text): Step[] => {
    const [, wanted, unwanted] =
      /^(?:npm|pnpm|yarn|bun|node)(?::| run )([^\s(]*\*[^\s(]*)(?:\(!(.*?)\))?/.exec(text) ?? [];
    if (!wanted)
      return [{ kind: "shell", place, text: text.replace(/^(npm|pnpm|yarn|bun|node):/, "npm run ") }];
    const names = [...(owner ? scriptsOf(owner).keys() : [])].filter(
      (name) => picomatch.isMatch(name, wanted) && !unwanted?.split("|").some((part) => name.includes(part)),
    );
    return names.flatMap((name) => runIn(owner ? [owner] : [], name, [], place));
  });
};

export const wireit: Reader = async (args, place, packages) => {
  const owner = await packages.nearest(place.folder);
  const task = owner?.manifest.wireit?.[args[0] ?? ""];
  const earlier = stringsIn(task?.dependencies).map((name): Step => {
    const [, folder = ".", script = name] = /^(\.[^:]*):(.+)/.exec(name) ?? [];
    const words = ["npm", "run", script, "--prefix", folder];
    return { kind: "command", place, words };
  });
  return [...earlier, ...stringsIn(task?.command).map((text): Step => ({ kind: "shell", place, text }))];
};

type TurboTasks = Record<string, { dependsOn?: unknown } | undefined>;

export const turbo: Reader = async (args, from, packages) => {
  const valued = "filter:F cwd concurrency output-logs log-order log-prefix cache-dir env-mode ui";
  const line = splitOptions(args, valued);
  const folder = folderAfter(from.folder, ...valuesOf(line, "cwd"));
  if (!packages.holds(folder)) return [];
  const workspace = await workspaceAround(packages, folder);
  const config = await readJson<{ tasks?: TurboTasks; pipeline?: TurboTasks }>(
    path.join(workspace.top, "turbo.json"),
    parseJsonc,
  );
  const declared = config?.tasks ?? config?.pipeline ?? {};
  const top = [await packages.at(workspace.top)].filter((owner) => owner !== undefined);
  const chosen = workspace.members.length > 0 ? select(workspace, valuesOf(line, "filter")) : top;

  const tasks = new Set(line.operands.filter((task) => task !== "run"));
  for (const task of tasks) {
    if (`//#${task}` in declared) tasks.add(`//#${task}`);
    for (const earlier of stringsIn(declared[task]?.dependsOn))
      if (!earlier.startsWith("^")) tasks.add(earlier);
  }
  return [...tasks].flatMap((task) => {
    const [, member, name = task] = /^(.+)#(.+)/.exec(task) ?? [];
    const owners = !member ? chosen : member === "//" ? top : select(workspace, [member]);
    return runIn(owners, name, line.operands.includes(task) ? line.rest : [], from);
  });
};

export const lerna: Reader = async (args, place, packages) => {
  const line = splitOptions(args, "scope ignore concurrency loglevel npm-client");
  const filters = [...valuesOf(line, "scope"), ...excluding(valuesOf(line, "ignore"))];
  const owners = select(await workspaceAround(packages, place.folder), filters);
  const [verb, ...words] = [...line.operands, ...line.rest];
  if (verb === "run") return runIn(owners, words[0] ?? "", words.slice(1), place);
  if (verb !== "exec") return [];
  return owners.map(({ folder }) => ({ kind: "shell", place: { ...place, folder }, text: words.join(" ") }));
};
