import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";

export const flatConfigNames = ["js", "mjs", "cjs", "ts", "mts", "cts"].map((end) => `eslint.config.${end}`);
export const legacyConfigNames = [".js", ".cjs", ".yaml", ".yml", ".json", ""].map(
  (end) => `.eslintrc${end}`,
);

/** A folder and all above it, nearest first. */
export function foldersUpFrom(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(parent)];
}

function findUp(folder: string, names: readonly string[]): string | undefined {
  return foldersUpFrom(folder)
    .flatMap((place) => names.map((name) => path.join(place, name)))
    .find((file) => existsSync(file));
}

export function manifestMentions(folder: string, key: string): boolean {
  const manifest = path.join(folder, "package.json");
  return existsSync(manifest) && readFileSync(manifest, "utf8").includes(`"${key}"`);
}

/** The config that ESLint would find from a folder. Nothing is loaded. */
export function findConfig(folder: string): { format: "flat" | "legacy"; file: string } | undefined {
  const flat = findUp(folder, flatConfigNames);
  if (flat) return { format: "flat", file: flat };
  const owner = foldersUpFrom(folder).find((place) => manifestMentions(place, "eslintConfig"));
  const legacy = findUp(folder, legacyConfigNames) ?? (owner && path.join(owner, "package.json"));
  return legacy ? { format: "legacy", file: legacy } : undefined;
}

export function namesItsConfig(flags: readonly string[]): boolean {
  return flags.some((flag) => /^(-c|--config|--no-config-lookup|--no-eslintrc)(=|$)/.test(flag));
}

/** Whether flags name a flat config, or rule out looking for one. A legacy config is data, or is called eslintrc. */
export function asksForFlatConfig(flags: readonly string[]): boolean {
  const options = { config: { type: "string", short: "c" } } as const;
  const {
    config,
    "no-config-lookup": noLookup,
    "no-eslintrc": isLegacy,
  } = parseArgs({ args: [...flags], options, strict: false }).values;
  const name = path.basename(String(config ?? ""));
  return !isLegacy && (Boolean(noLookup) || (/\.[cm]?[jt]s$/.test(name) && !name.includes("eslintrc")));
}

/** Node's flags for a child that resolves packages as the folder's own code does. Undefined without ESLint. */
export function nodeFlagsForEslint(folder: string): string[] | undefined {
  const nearest = findUp(folder, [".pnp.cjs", "node_modules/eslint/package.json"]);
  if (!nearest) return undefined;
  if (!nearest.endsWith(".pnp.cjs")) return [];
  const loader = path.join(path.dirname(nearest), ".pnp.loader.mjs");
  const esm = existsSync(loader)
    ? ["--no-warnings", "--experimental-loader", pathToFileURL(loader).href]
    : [];
  return ["--require", nearest, ...esm];
}

/**
 * What pnpm's launcher of `eslint` adds to `NODE_PATH`. Only through these does a legacy config, or `FlatCompat`,
 * find the plugins that a shared config depends on.
 */
export function launcherModulePaths(folder: string): string[] {
  const manifest = findUp(folder, ["node_modules/eslint/package.json"]);
  const paths = manifest && createRequire(realpathSync(manifest)).resolve.paths("eslint");
  return (paths || []).filter((place) => place.split(path.sep).includes(".pnpm"));
}

/** In a child started by `runInLintRoot`: `require` as the lint root's own code has it. */
export function requireFromLintRoot(): NodeJS.Require {
  return createRequire(path.resolve("package.json"));
}
