import { scriptsOf, type Package, type Packages } from "../packages.ts";
import {
  folderAfter,
  hasOption,
  runIn,
  splitOptions,
  valuesOf,
  type CommandLine,
  type Place,
  type Reader,
  type Step,
} from "../steps.ts";
import { excluding, select, workspaceAround } from "../workspaces.ts";

const upToOperand = { endAtOperand: true };

function moved(place: Place, line: CommandLine, ...options: string[]): Place {
  return { ...place, folder: folderAfter(place.folder, ...valuesOf(line, ...options)) };
}

async function here(packages: Packages, { folder }: Place): Promise<Package[]> {
  return [await packages.nearest(folder)].filter((owner) => owner !== undefined);
}

async function members(
  packages: Packages,
  place: Place,
  filters: string[],
  withTop = false,
): Promise<Package[]> {
  const workspace = await workspaceAround(packages, place.folder);
  const top = withTop ? await here(packages, { ...place, folder: workspace.top }) : [];
  return select({ ...workspace, members: [...top, ...workspace.members] }, filters);
}

function executeIn(owners: readonly Package[], words: string[], place: Place): Step[] {
  return owners.map(({ folder }) => ({ kind: "command", place: { ...place, folder }, words }));
}

/** Yarn, pnpm and Bun run a script of that name or else a program, with or without `run`. */
function runOrExecute(owners: readonly Package[], words: string[], place: Place): Step[] {
  const [verb = "", ...others] = words;
  const hasVerb = /^(run|run-script|exec|dlx|x)$/.test(verb);
  const command = hasVerb ? splitOptions(others, "", upToOperand).rest : words;
  if (hasVerb && !verb.startsWith("run")) return executeIn(owners, command, place);
  const [name = "", ...args] = command;
  const expression = /^\/(.+)\/$/.exec(name)?.[1];
  return owners.flatMap((owner) => {
    const names = [...scriptsOf(owner).keys()].filter((one) =>
      expression ? matches(expression, one) : one === name,
    );
    if (names.length === 0) return executeIn([owner], command, place);
    return names.flatMap((one) => runIn([owner], one, args.slice(Number(args[0] === "--")), place));
  });
}

function matches(expression: string, name: string): boolean {
  try {
    return new RegExp(expression).test(name);
  } catch {
    return false;
  }
}

/** These managers take their own options both before and after `run`. */
function optionsAroundRun(args: string[], valued: string): CommandLine {
  const before = splitOptions(args, valued, upToOperand);
  if (before.rest[0] !== "run") return before;
  const after = splitOptions(before.rest.slice(1), valued, upToOperand);
  return { ...after, options: new Map([...before.options, ...after.options]) };
}

export const npm: Reader = async (args, from, packages) => {
  const long = args.map((arg) => (arg === "-ws" ? "--workspaces" : arg));
  const line = splitOptions(long, "prefix:C workspace:w loglevel package");
  const place = moved(from, line, "prefix");
  const owners = hasOption(line, "workspace", "workspaces", "ws")
    ? await members(packages, place, valuesOf(line, "workspace"), hasOption(line, "include-workspace-root"))
    : await here(packages, place);
  const [verb = "", ...words] = [...line.operands, ...line.rest];
  if (verb === "exec" || verb === "x") return executeIn(owners, words, place);
  if (verb === "test" || verb === "t") return runIn(owners, "test", words, place);
  return /^run(-script)?$/.test(verb) ? runIn(owners, words[0] ?? "", words.slice(1), place) : [];
};

export const pnpm: Reader = async (args, from, packages) => {
  const line = optionsAroundRun(
    args,
    "dir:C prefix filter:F filter-prod reporter workspace-concurrency loglevel",
  );
  const place = moved(from, line, "dir", "prefix");
  const filters = valuesOf(line, "filter", "filter-prod");
  if (hasOption(line, "w", "workspace-root"))
    place.folder = (await workspaceAround(packages, place.folder)).top;
  const owners =
    filters.length > 0 || hasOption(line, "r", "recursive")
      ? await members(packages, place, filters, hasOption(line, "include-workspace-root"))
      : await here(packages, place);
  return runOrExecute(owners, line.rest, place);
};

export const yarn: Reader = async (args, from, packages) => {
  const line = optionsAroundRun(args, "cwd");
  const place = moved(from, line, "cwd");
  const [verb, second = "", ...words] = line.rest;
  if (verb === "workspace") return runOrExecute(await members(packages, place, [second]), words, place);
  if (verb !== "workspaces") return runOrExecute(await here(packages, place), line.rest, place);
  const each = splitOptions(words, "include exclude from jobs:j", upToOperand);
  const filters = [...valuesOf(each, "include", "from"), ...excluding(valuesOf(each, "exclude"))];
  return runOrExecute(await members(packages, place, filters, second === "foreach"), each.rest, place);
};

export const bun: Reader = async (args, from, packages) => {
  const line = optionsAroundRun(args, "cwd filter:F elide-lines");
  const place = moved(from, line, "cwd");
  const owners = hasOption(line, "filter", "workspaces")
    ? await members(packages, place, valuesOf(line, "filter"))
    : await here(packages, place);
  return runOrExecute(owners, line.rest, place);
};
