import type { Linter } from "eslint";
import { ruleSetOf } from "./rule-set.ts";

/** Plugins whose rules carry nothing from one file to the next. What else they read, the trace sees. */
const statelessPlugins = new Map([
  ["@typescript-eslint", "@typescript-eslint/eslint-plugin"],
  ["@stylistic", "@stylistic/eslint-plugin"],
  ["@eslint-community/eslint-comments", "@eslint-community/eslint-plugin-eslint-comments"],
  ["vitest", "@vitest/eslint-plugin"],
  ...[
    "eslint-comments",
    "jest",
    "jsdoc",
    "jsx-a11y",
    "mocha",
    "no-only-tests",
    "promise",
    "react",
    "react-hooks",
    "react-refresh",
    "regexp",
    "security",
    "simple-import-sort",
    "unicorn",
    "unused-imports",
  ].map((name) => [name, `eslint-plugin-${name}`] as const),
]);

/** By name and version in a flat config, by path in a legacy one. */
const knownParser =
  /^(espree|typescript-eslint\/parser)@|node_modules[\\/](espree|@typescript-eslint[\\/]parser)[\\/]/;
const typeInformation = /"(project|programs|projectService|EXPERIMENTAL_useProjectService)":(?!false|null)/;

interface WrittenConfig {
  language?: string;
  processor?: string;
  parser?: string;
  languageOptions?: { parser?: string };
}

/** A config as text, if its parser and rules are known to see one file alone. Otherwise undefined. */
export function fileLocalConfig(
  config: Linter.Config,
  isLoaded: (packageName: string) => boolean,
): string | undefined {
  const text = writeOut(config);
  if (!text || typeInformation.test(text)) return undefined;
  const written = JSON.parse(text) as WrittenConfig;
  const parser = written.languageOptions?.parser ?? written.parser;
  if (written.processor || (written.language ?? "@/js") !== "@/js") return undefined;
  if (parser && !knownParser.test(parser)) return undefined;

  const ruleIds = Object.keys(ruleSetOf(config)).filter((ruleId) => ruleId.includes("/"));
  const prefixes = new Set(ruleIds.map((ruleId) => ruleId.slice(0, ruleId.lastIndexOf("/"))));
  // A flat config can give any plugin any prefix.
  const known = [...prefixes]
    .map((prefix) => statelessPlugins.get(prefix))
    .every((name) => name && isLoaded(name));
  return known ? text : undefined;
}

/** Undefined if the text would not say everything, as when an option is a function. */
function writeOut(config: Linter.Config): string | undefined {
  try {
    return JSON.stringify(config, (_key, value: unknown) => {
      if (typeof value === "function" || value instanceof Map || value instanceof Set)
        throw new TypeError("Not data");
      return value instanceof RegExp ? String(value) : value;
    });
  } catch {
    return undefined;
  }
}
