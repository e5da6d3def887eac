import type { StatedExample } from "../finding.ts";

type Table = Record<string, unknown>;

const isTable = (value: unknown): value is Table =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Removes the indentation that a snippet has from its test file. */
function dedent(code: string): string {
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
