import { existsSync } from "node:fs";
import path from "node:path";
import { manifestMentions } from "../installation.ts";

const linters = [
  { name: "Biome", program: "biome", dependency: "@biomejs/biome", configs: ["biome.json", "biome.jsonc"] },
  {
    name: "oxlint",
    program: "oxlint",
    dependency: "oxlint",
    configs: [".oxlintrc.json", "oxlint.config.ts"],
  },
];

export function otherLinterAmong(programs: ReadonlySet<string>): string | undefined {
  return linters.find(({ program }) => programs.has(program))?.name;
}

/** The linter other than ESLint that one of these folders is set up for. */
export function otherLinterIn(folders: readonly string[]): string | undefined {
  return linters.find(({ dependency, configs }) =>
    folders.some(
      (folder) =>
        manifestMentions(folder, dependency) || configs.some((name) => existsSync(path.join(folder, name))),
    ),
  )?.name;
}
