import { existsSync } from "node:fs";
import path from "node:path";
import { eslintCommand, type EslintCommand } from "./eslint-command.ts";
import { scriptsOf, stringsIn, type Package, type Packages } from "./packages.ts";
import { programName, readerFor } from "./programs/registry.ts";
import { commandsIn } from "./shell.ts";
import { isKnown, type Step } from "./steps.ts";

export interface ScriptReading {
  commands: EslintCommand[];
  /** The names of all the programs that it would start. */
  programs: Set<string>;
}

/** What a package manager tells the script that it runs. */
type Variables = ReadonlyMap<string, string>;

/** Follows a script through every script and tool that it calls, down to the runs of ESLint. Nothing is run. */
export async function readScript(packages: Packages, owner: Package, name: string): Promise<ScriptReading> {
  const reading: ScriptReading = { commands: [], programs: new Set() };
  const { root } = packages;
  const isYarnShell = [root, owner.folder].some((folder) =>
    [".yarnrc.yml", "yarn.lock"].every((name) => existsSync(path.join(folder, name))),
  );
  const startedIn = owner.folder;

  /** `callers` are the scripts and shell texts under way, so that one which calls itself ends. */
  async function follow(step: Step, variables: Variables, callers: readonly string[]): Promise<void> {
    const { place } = step;
    const followAll = async (steps: Step[], along = callers, known = variables): Promise<void> => {
      for (const next of steps) await follow(next, known, along);
    };
    if (!isKnown(place.folder)) return;
    switch (step.kind) {
      case "eslint":
        return void reading.commands.push(...[eslintCommand(root, place, step.args)].filter((one) => !!one));
      case "command": {
        const [program = "", ...args] = step.words;
        reading.programs.add(programName(program));
        // Wireit learns from the environment which script it stands for.
        const given = program === "wireit" ? [variables.get("npm_lifecycle_event") ?? ""] : args;
        return followAll((await readerFor(program)?.(given, place, packages)) ?? []);
      }
      case "shell": {
        const { text, args = [] } = step;
        const caller = JSON.stringify([place.folder, text]);
        if (callers.includes(caller)) return;
        const steps = await commandsIn(text, { place, root, variables, args, isYarnShell });
        return followAll(steps, [...callers, caller]);
      }
      case "script": {
        const scripts = scriptsOf(step.owner);
        const caller = JSON.stringify([step.owner.folder, step.name]);
        if (!scripts.has(step.name) || callers.includes(caller)) return;
        for (const hook of [`pre${step.name}`, step.name, `post${step.name}`]) {
          const args = hook === step.name ? step.args : [];
          const text = [scripts.get(hook) ?? "", ...args.map((_, index) => `"\${${index + 1}}"`)].join(" ");
          const inPackage = { ...place, folder: step.owner.folder };
          const setUp = { place: inPackage, root, args: ["sh", ...args], isYarnShell };
          const own = variablesOf(step.owner, hook, startedIn);
          await followAll(await commandsIn(text, { ...setUp, variables: own }), [...callers, caller], own);
        }
      }
    }
  }

  await follow(
    { kind: "script", place: { folder: owner.folder, env: {} }, owner, name, args: [] },
    new Map(),
    [],
  );
  return reading;
}

function variablesOf({ manifest }: Package, script: string, startedIn: string): Variables {
  const configured = Object.entries(manifest.config ?? {}).map(
    ([key, value]) => [`npm_package_config_${key}`, stringsIn(value).join(" ")] as const,
  );
  return new Map([
    ...configured,
    ["npm_lifecycle_event", script],
    ["npm_execpath", "npm"],
    ["INIT_CWD", startedIn],
    ["PROJECT_CWD", startedIn],
  ]);
}
