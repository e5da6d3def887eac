import path from "node:path";
import { types } from "node:util";
import knownGlobals from "globals";
import type { StatedExample } from "../finding.ts";
import { nameOfParser, TYPESCRIPT } from "../runner/parsers.ts";
import type { TesterRun } from "./rule-testers.ts";

type Table = Record<string, unknown>;

export const isTable = (value: unknown): value is Table =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Removes the indentation that a snippet has from its test file. */
export function dedent(code: string): string {
  if (!/^\r?\n/.test(code)) return code;
  const indents = code.match(/^[ \t]*(?=\S)/gm) ?? [];
  const margin = Math.min(...indents.map(({ length }) => length));
  return indents.length === 0 ? code : code.replace(new RegExp(`^[ \\t]{${margin}}`, "gm"), "").trim();
}

/** A test may name any path, but ESLint lints only files inside the repository. */
const insideRepository = (file: string): string =>
  file
    .replaceAll("\\", "/")
    .replace(/^(\w:|\.{0,2}\/)+/, "")
    .replaceAll("node_modules/", "");

/** Reads one RuleTester case, in the form of any ESLint version. */
export function exampleFrom(testCase: unknown, verdict: StatedExample["verdict"]): StatedExample | undefined {
  const { code, filename, options, settings, languageOptions, parserOptions, globals } = isTable(testCase)
    ? testCase
    : ({ code: testCase } as Table);
  if (typeof code !== "string") return undefined;
  const { ecmaVersion, sourceType, ...otherOptions } = isTable(parserOptions) ? parserOptions : ({} as Table);
  const stated: Table = {
    sourceType,
    globals,
    ...(parserOptions ? { parserOptions: otherOptions } : {}),
    ...(isTable(languageOptions) ? languageOptions : {}),
  };
  // Drop `parser`, which the repository chooses, and `ecmaVersion`, which would only rule out variations.
  const kept = ["sourceType", "globals", "parserOptions"].filter((key) => stated[key] !== undefined);
  return {
    code: dedent(code),
    verdict,
    ...(typeof filename === "string" &&
      insideRepository(filename) && { filename: insideRepository(filename) }),
    ...(Array.isArray(options) && { options }),
    ...(isTable(settings) && { settings }),
    ...(kept.length > 0 && { languageOptions: Object.fromEntries(kept.map((key) => [key, stated[key]])) }),
  };
}

/** RuleTester's second argument. */
export interface Cases {
  valid?: readonly unknown[];
  invalid?: readonly unknown[];
}

export function examplesFrom({ valid = [], invalid = [] }: Cases): StatedExample[] {
  return [
    ...invalid.flatMap((each) => exampleFrom(each, "invalid") ?? []),
    ...valid.flatMap((each) => exampleFrom(each, "valid") ?? []),
  ];
}

const tableOf = (value: unknown): Table => (isTable(value) ? value : {});

/** One config in the flat form, whichever form it is written in. */
function languageOf(config: Table): Table & { globals: Table; parserOptions: Table } {
  const flat = tableOf(config.languageOptions);
  const { ecmaVersion, sourceType, ...parserOptions } = {
    ...tableOf(config.parserOptions),
    ...tableOf(flat.parserOptions),
  };
  const environments = Object.entries(tableOf(config.env)).map(
    ([name, on]) => on && (knownGlobals as Table)[name],
  );
  return {
    parser: flat.parser ?? config.parser,
    ecmaVersion: flat.ecmaVersion ?? ecmaVersion,
    sourceType: flat.sourceType ?? sourceType,
    globals: Object.assign({}, ...environments, config.globals, flat.globals) as Table,
    parserOptions,
  };
}

/** Later values win, and tables are merged, as in ESLint's configs. */
function merged(tables: unknown[]): Table {
  const result: Table = {};
  for (const [key, value] of tables.flatMap((table) => Object.entries(tableOf(table)))) {
    const isMerged = key !== "parser" && isTable(value) && isTable(result[key]);
    if (value !== undefined) result[key] = isMerged ? merged([result[key], value]) : value;
  }
  return result;
}

/** The cases of a tester that was really started, each with all that the tester would have added to it. */
export function examplesOfRun({ configs, cases }: TesterRun, root: string): StatedExample[] {
  const shared = configs.map(tableOf);
  const sharedLanguage = merged(shared.map(languageOf));
  const sharedSettings = merged(shared.map(({ settings }) => settings));
  const read = (testCase: unknown, verdict: StatedExample["verdict"]): StatedExample[] => {
    const own = isTable(testCase) ? testCase : { code: testCase };
    const { code, options = [], filename, language, processor } = Object.assign({}, ...shared, own) as Table;
    const stated = languageOf(own);
    const {
      parser: given,
      globals,
      parserOptions,
      ...dialect
    } = merged([{ ...sharedLanguage, globals: {} }, stated]);
    const parser = nameOfParser(given);
    const isOtherLanguage = processor || (language && !/^(@|js)\/js$/.test(String(language)));
    if (typeof code !== "string" || !parser || isOtherLanguage || own.skip || holdsCode(options)) return [];

    const { project, projectService, tsconfigRootDir, ...rest } = tableOf(parserOptions);
    const isTyped = Boolean(project ?? projectService);
    const hasJsx = tableOf(rest.ecmaFeatures).jsx;
    const usualName = parser === TYPESCRIPT ? (hasJsx ? "example.tsx" : "example.ts") : "example.js";
    const folder = isTyped && typeof tsconfigRootDir === "string" ? tsconfigRootDir : root;
    const file = path.resolve(folder, typeof filename === "string" && filename ? filename : usualName);
    // A finding is stored with its globals, and a browser has over a thousand.
    const mentioned = (code.match(/[\w$]+/g) ?? []).flatMap((name) => {
      const owner = [tableOf(globals), tableOf(sharedLanguage.globals)].find((each) =>
        Object.hasOwn(each, name),
      );
      return owner ? [[name, owner[name]]] : [];
    });
    const settings = merged([sharedSettings, own.settings]);
    const example = {
      code: dedent(code),
      verdict,
      filename: insideRepository(file.startsWith(root + path.sep) ? path.relative(root, file) : file),
      options: Array.isArray(options) ? options : [options],
      parser,
      settings: Object.keys(settings).length > 0 ? settings : undefined,
      languageOptions: {
        ...dialect,
        globals: mentioned.length > 0 ? Object.fromEntries(mentioned) : undefined,
        parserOptions: { ...rest, ...(isTyped && { projectService: true }) },
      },
    };
    return [asData(example) as StatedExample];
  };
  return [
    ...[...(cases.invalid ?? [])].flatMap((each) => read(each, "invalid")),
    ...[...(cases.valid ?? [])].flatMap((each) => read(each, "valid")),
  ];
}

/** A finding is stored as JSON, in which these would turn into something that the rule was never given. */
const holdsCode = (value: unknown): boolean =>
  typeof value === "function" ||
  types.isRegExp(value) ||
  (typeof value === "object" && value !== null && Object.values(value).some(holdsCode));

/** A template parser takes the parser for its scripts as an option, which is stored by name too. */
const asData = (value: unknown): unknown =>
  JSON.parse(
    JSON.stringify(value, (key, part: unknown) =>
      key === "programs" ? undefined : (isTable(part) && nameOfParser(part)) || part,
    ),
  );
