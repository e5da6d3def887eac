import { existsSync } from "node:fs";
import path from "node:path";
import { readTextIfPresent } from "../../../text-file.ts";
import { findConfig, manifestMentions } from "../../installation.ts";
import { eslintValueOptions, reportFlagsOf } from "../eslint-command.ts";
import { folderAfter, hasOption, splitOptions, valuesOf, type CommandLine, type Reader } from "../steps.ts";

const existing = (folder: string, names: string[]): string[] =>
  names.filter((name) => existsSync(path.join(folder, name)));

/** These tools pass ESLint's options on, and have extensions of their own for a legacy config. */
function flagsFor(line: CommandLine, folder: string, extensions: string): string[] {
  const isFlat = findConfig(folder)?.format === "flat";
  const options = new Map(line.options);
  if (isFlat) options.delete("ext");
  else if (!options.has("ext")) options.set("ext", [extensions]);
  return reportFlagsOf({ ...line, options });
}

export const next: Reader = async ([verb, ...args], place) => {
  if (verb !== "lint") return [];
  const line = splitOptions(args, `${eslintValueOptions} dir:d file`);
  const folder = folderAfter(place.folder, line.operands[0] ?? ".");
  const named = [...(line.options.get("dir") ?? (await nextDirectories(folder))), ...valuesOf(line, "file")];
  const patterns = existing(folder, named.length > 0 ? named : ["app", "pages", "components", "lib", "src"]);
  const flags = flagsFor(line, folder, ".js,.mjs,.cjs,.jsx,.ts,.mts,.cts,.tsx");
  const env = { NODE_ENV: "production", ...place.env };
  return [{ kind: "eslint", place: { folder, env }, args: [...flags, ...patterns] }];
};

/** `eslint.dirs` of the Next.js config, where it is written out as a list. */
async function nextDirectories(folder: string): Promise<string[]> {
  const [config] = existing(folder, ["next.config.js", "next.config.mjs", "next.config.ts"]);
  const text = (config && (await readTextIfPresent(path.join(folder, config)))) ?? "";
  const code = text.replace(/(^|\s)(\/\/.*|\/\*[^]*?\*\/)/g, "");
  const list = /\beslint["']?\s*:\s*\{[^{}]*?\bdirs["']?\s*:\s*\[([^\]]*)\]/.exec(code)?.[1] ?? "";
  return Array.from(list.matchAll(/["'`](.+?)["'`]/g), ([, name = ""]) => name);
}

export const vueCliService: Reader = ([verb, ...args], place) => {
  if (verb !== "lint") return [];
  const line = splitOptions(args, `${eslintValueOptions} max-errors mode`);
  const { folder } = place;
  const typed = manifestMentions(folder, "@vue/cli-plugin-typescript") ? ",.ts,.tsx" : "";
  const hasIgnores = existsSync(path.join(folder, ".eslintignore")) || hasOption(line, "ignore-pattern");
  const dotFiles = hasIgnores ? [] : ["--ignore-pattern", "!.*.js"];
  const patterns =
    line.operands.length > 0 ? line.operands : [...existing(folder, ["src", "tests"]), "*.js", ".*.js"];
  const flags = [
    ...flagsFor(line, folder, `.js,.jsx,.vue${typed}`),
    ...dotFiles,
    "--no-error-on-unmatched-pattern",
  ];
  return [{ kind: "eslint", place, args: [...flags, ...patterns] }];
};

export const expo: Reader = ([verb, ...args], place) => {
  if (verb !== "lint") return [];
  const line = splitOptions(args, eslintValueOptions);
  const patterns =
    line.operands.length > 0 ? line.operands : existing(place.folder, ["src", "app", "components"]);
  const flags = flagsFor(line, place.folder, ".js,.jsx,.ts,.tsx,.mjs,.cjs");
  return [{ kind: "eslint", place, args: [...flags, ...patterns] }];
};
