import path from "node:path";
import { findConfig } from "../../installation.ts";
import { folderAfter, isKnown, splitOptions, valuesOf, type Reader } from "../steps.ts";
import { expo, next, vueCliService } from "./frameworks.ts";
import { env, envShell, node, prefix, shell, xargs } from "./wrappers.ts";

const eslint: Reader = (args, place) => [{ kind: "eslint", place, args }];

/** Our own `scan` stands for ESLint on the same paths. Without paths or a config, it leaves the choice to us. */
const eslintFactory: Reader = (args, from) => {
  // The value of --sarif is optional.
  const line = splitOptions(
    args.filter((arg, index) => arg !== "--sarif" || !args[index + 1]?.startsWith("-")),
    "directory:C cache-dir format:f max-warnings sarif",
  );
  const [command, ...paths] = [...line.operands, ...line.rest];
  const place = { ...from, folder: folderAfter(from.folder, ...valuesOf(line, "directory")) };
  const lints = command === "scan" && isKnown(place.folder) && (paths.length > 0 || findConfig(place.folder));
  return lints ? [{ kind: "eslint", place, args: ["--", ...paths] }] : [];
};

/** These need libraries that cost more to load than a cached scan should. */
const late =
  <Name extends string>(load: () => Promise<Record<NoInfer<Name>, Reader>>, name: Name): Reader =>
  async (...args) =>
    (await load())[name](...args);
const managers = () => import("./package-managers.ts");
const runners = () => import("./task-runners.ts");
const projectTools = () => import("./project-tools.ts");

/** Each key lists the names of programs that share a reader. */
const readers: Record<string, Reader> = {
  "eslint eslint_d esw": eslint,
  "eslint-factory": eslintFactory,
  next,
  expo,
  "vue-cli-service": vueCliService,
  ng: late(projectTools, "ng"),
  nx: late(projectTools, "nx"),
  npm: late(managers, "npm"),
  pnpm: late(managers, "pnpm"),
  yarn: late(managers, "yarn"),
  bun: late(managers, "bun"),
  "npm-run-all npm-run-all2 run-s run-p": late(runners, "npmRunAll"),
  "concurrently conc": late(runners, "concurrently"),
  wireit: late(runners, "wireit"),
  turbo: late(runners, "turbo"),
  lerna: late(runners, "lerna"),
  "npx pnpx bunx": prefix("package:p"),
  "exec time nice corepack": prefix("adjustment:n"),
  "dotenv env-cmd": prefix("env:e file:f variable:v"),
  "env cross-env": env,
  "cross-env-shell": envShell,
  "sh bash zsh dash": shell,
  node,
  xargs,
};

const byName = new Map(
  Object.entries(readers).flatMap(([names, reader]) =>
    names.split(" ").map((name) => [name, reader] as const),
  ),
);

/** A program's name without its folder, extension or version. */
export const programName = (word: string): string =>
  path.basename(word).replace(/(\.[cm]?js|\.cmd|(?<=.)@.*)$/, "");

export function readerFor(word: string): Reader | undefined {
  const isOwnFile = word.includes("/") && !/node_modules|\0|^\/(usr|bin)\//.test(word);
  if (!isOwnFile) return byName.get(programName(word));
  return /(\.sh|\/[^.]+)$/.test(word) ? (args, ...rest) => shell([word, ...args], ...rest) : undefined;
}
