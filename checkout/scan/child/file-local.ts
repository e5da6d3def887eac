import path from "node:path";
import type { Linter } from "eslint";
import { sha256 } from "../../../plans/hash.ts";
import { portableText } from "../places.ts";
import type { Input, LintJob } from "../protocol.ts";
import type { Source } from "./file-linter.ts";
import { inlineConfigOf, ruleSetOf } from "./rule-set.ts";

/** Plugins whose rules carry no file's code over to the next. What else they read and keep, the trace sees. */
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

/** What setting up loaded. It is not complete where a loader reads modules on its own thread. */
interface Loaded {
  inputs: Input[];
  complete: boolean;
}

/** Gives a file a key for its text and config, if its parser and rules are known to see that file alone. */
export function keyMaker({ flags, places }: LintJob, loaded: Loaded): (source: Source) => string | undefined {
  const replacesCoreRules = flags.some((flag) => flag.startsWith("--rulesdir"));
  const read = loaded.inputs.flatMap(([kind, file]) => (kind === "content" ? file : []));
  // A flat config can give any plugin any prefix, so the prefix alone proves nothing.
  const knownPrefixes = [...statelessPlugins].flatMap(([prefix, name]) => {
    const folder = path.join(path.sep, "node_modules", name, path.sep);
    return read.some((file) => file.includes(folder)) ? prefix : [];
  });
  const isLocal = (ruleId: string, config: Linter.Config): boolean => {
    const [, prefix, name = ""] = /^(@[^/]+(?:\/[^/]+)?|[^/]+)\/(.+)/.exec(ruleId) ?? [];
    if (!prefix || knownPrefixes.includes(prefix)) return true;
    const docs = config.plugins?.[prefix]?.rules?.[name]?.meta?.docs as { fileLocal?: unknown } | undefined;
    return loaded.complete && docs?.fileLocal === true;
  };
  const digests = new WeakMap<Linter.Config, string | undefined>();

  return ({ text, config }) => {
    // A comment can turn on any plugin's rule.
    if (replacesCoreRules || inlineConfigOf(text).includes("/")) return undefined;
    if (!digests.has(config)) {
      const rulesAreLocal = Object.keys(ruleSetOf(config)).every((ruleId) => isLocal(ruleId, config));
      const written = rulesAreLocal ? withLocalParser(config) : undefined;
      digests.set(config, written && sha256(portableText(places, written)));
    }
    const digest = digests.get(config);
    return digest && sha256(digest + text).slice(0, 32);
  };
}

/** A config as text, unless its parser or processor may look beyond the file. */
function withLocalParser(config: Linter.Config): string | undefined {
  const text = writeOut(config);
  if (!text || typeInformation.test(text)) return undefined;
  const written = JSON.parse(text) as WrittenConfig;
  const parser = written.languageOptions?.parser ?? written.parser;
  if (written.processor || (written.language ?? "@/js") !== "@/js") return undefined;
  return !parser || knownParser.test(parser) ? text : undefined;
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
