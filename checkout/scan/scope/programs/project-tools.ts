import { existsSync } from "node:fs";
import path from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { findConfig } from "../../installation.ts";
import { isWithin, relativePath } from "../../places.ts";
import { readJson, scriptsOf, stringsIn, type Package, type Packages } from "../packages.ts";
import { runIn, splitOptions, valuesOf, type Place, type Reader, type Step } from "../steps.ts";
import { excluding, select, workspaceAround } from "../workspaces.ts";

/** Angular's and Nx's description of one task of a project. */
interface Target {
  builder?: unknown;
  executor?: unknown;
  command?: unknown;
  options?: Record<string, unknown>;
}

type Targets = Record<string, Target | undefined>;

interface NxProject extends Package {
  targets: Targets;
}

interface NxConfig {
  targetDefaults?: Targets;
  plugins?: unknown;
}

/** The executors' options that change what ESLint reports. */
const optionFlags = { eslintConfig: "--config", ignorePath: "--ignore-path", rulesdir: "--rulesdir" };

const isEslintTarget = (target: Target | undefined): boolean =>
  /eslint/.test(stringsIn(target?.builder ?? target?.executor).join());

function eslintArgs(options: Record<string, unknown> = {}): string[] {
  const flags = Object.entries(optionFlags).flatMap(([option, flag]) =>
    stringsIn(options[option]).flatMap((value) => [flag, value]),
  );
  return [...flags, "--no-error-on-unmatched-pattern", ...stringsIn(options.lintFilePatterns)];
}

export const ng: Reader = async (args, place) => {
  const [verb, name] = splitOptions(args, "format configuration:c max-warnings output-file").operands;
  if (verb !== "lint") return [];
  const workspace = await readJson<{ projects?: Record<string, Record<string, Targets | undefined> | null> }>(
    path.join(place.folder, "angular.json"),
    parseJsonc,
  );
  return Object.entries(workspace?.projects ?? {}).flatMap(([project, described]): Step[] => {
    const target = (described?.architect ?? described?.targets)?.lint;
    const isChosen = (name ?? project) === project && isEslintTarget(target);
    return isChosen ? [{ kind: "eslint", place, args: eslintArgs(target?.options) }] : [];
  });
};

export const nx: Reader = async (args, place, packages) => {
  const { tasks, filters } = nxRequest(args);
  const config = (await readJson<NxConfig>(path.join(place.folder, "nx.json"), parseJsonc)) ?? {};
  const members = await nxProjects(packages, place.folder);
  return select({ top: place.folder, members }, filters).flatMap((project) =>
    tasks.flatMap((task) => nxSteps(project, task, config, place)),
  );
};

function nxRequest(args: string[]): { tasks: string[]; filters: string[] } {
  // A list is written with commas or with spaces, so each of its words is given its option.
  let list: string | undefined;
  const spelled = args.flatMap((arg) => {
    if (!arg.startsWith("-")) return list ? `${list}=${arg}` : arg;
    list = { "-t": "--targets", "-p": "--projects" }[arg] ?? /^--(targets?|projects|exclude)$/.exec(arg)?.[0];
    return list ? [] : arg.replace(/^(-[tp])=/, "$1");
  });
  const line = splitOptions(spelled, "targets:t projects:p configuration:c base head");
  const listed = (...names: string[]): string[] =>
    valuesOf(line, ...names).flatMap((value) => value.split(","));
  const [verb = "", operand = ""] = line.operands;
  if (verb === "run-many" || verb.startsWith("affected")) {
    const tasks = [...listed("target", "targets"), ...verb.split(":").slice(1)];
    return { tasks, filters: [...listed("projects"), ...excluding(listed("exclude"))] };
  }
  const [project = "", task = ""] = verb === "run" ? operand.split(":") : [operand, verb];
  return { tasks: [task], filters: project ? [project] : [] };
}

async function nxProjects(packages: Packages, top: string): Promise<NxProject[]> {
  const { members } = await workspaceAround(packages, top);
  const described = (await packages.foldersWith("project.json")).filter((folder) => isWithin(top, folder));
  const folders = new Set([...described, ...members.map(({ folder }) => folder)]);
  return Promise.all(
    [...folders].map(async (folder) => {
      const manifest = (await packages.at(folder))?.manifest ?? {};
      const own = await readJson<object>(path.join(folder, "project.json"), parseJsonc);
      const project: { name?: unknown; targets?: Targets } = { ...(manifest.nx as object), ...own };
      const name = project.name ?? manifest.name ?? path.basename(folder);
      return { folder, manifest: { ...manifest, name }, targets: project.targets ?? {} };
    }),
  );
}

function nxSteps(
  project: NxProject,
  task: string,
  { targetDefaults, plugins }: NxConfig,
  place: Place,
): Step[] {
  const own = project.targets[task];
  const defaults = own && (targetDefaults?.[stringsIn(own.executor).join()] ?? targetDefaults?.[task]);
  const projectRoot = relativePath(place.folder, project.folder);
  const filled = (text: string): string =>
    text.replaceAll("{projectRoot}", projectRoot).replaceAll("{workspaceRoot}", ".");
  const target = { ...defaults, ...own };
  const options = { ...defaults?.options, ...own?.options };

  if (isEslintTarget(target)) {
    // The executor runs at the top, but with the flat config nearest to the project.
    const config = findConfig(project.folder);
    const eslintConfig = config?.format === "flat" ? config.file : undefined;
    const args = eslintArgs({ eslintConfig, lintFilePatterns: projectRoot, ...options });
    return [{ kind: "eslint", place, args: args.map(filled) }];
  }
  const listed = [target.command, options.command, options.commands].flat();
  const texts = stringsIn(listed.map((one) => (one as Target | undefined)?.command ?? one));
  const folder = path.resolve(place.folder, ...stringsIn(options.cwd).map(filled));
  if (texts.length > 0)
    return texts.map((text) => ({ kind: "shell", place: { ...place, folder }, text: filled(text) }));
  if (scriptsOf(project).has(task)) return runIn([project], task, [], place);
  return inferredTask(plugins) === task ? inferredLint(project, projectRoot === ".", place) : [];
}

/** The name of the task that Nx's ESLint plugin gives every project. */
function inferredTask(plugins: unknown): unknown {
  const entries = [plugins].flat() as (
    string | { plugin?: string; options?: { targetName?: string } } | undefined
  )[];
  const entry = entries.find((one) => (typeof one === "string" ? one : one?.plugin) === "@nx/eslint/plugin");
  return entry && ((typeof entry === "object" && entry.options?.targetName) || "lint");
}

function inferredLint({ folder }: Package, isTop: boolean, place: Place): Step[] {
  const pattern = isTop ? ["src", "lib"].find((name) => existsSync(path.join(folder, name))) : ".";
  return pattern && findConfig(folder)
    ? [{ kind: "eslint", place: { ...place, folder }, args: [pattern] }]
    : [];
}
