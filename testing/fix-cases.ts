import { cli } from "./cli.ts";
import { createRepository, type Files } from "./repository.ts";

/** A file's name, its text, and what `fix` must make of it. Without that, it must stay as it is. */
export type FixCase = [file: string, before: string, after?: string];

/** A flat config in which TypeScript files are parsed, and typescript-eslint's rules can be named. */
export function typeScriptConfig(rules: object, parserOptions: object = {}): string {
  return `import ts from "typescript-eslint";
export default [
  { files: ["**/*.{js,jsx,cjs}"], languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } } },
  { files: ["**/*.{ts,tsx}"], languageOptions: { parser: ts.parser, parserOptions: ${JSON.stringify(parserOptions)} } },
  { ignores: ["*.mjs"], plugins: { "@typescript-eslint": ts.plugin }, rules: ${JSON.stringify(rules)} },
];\n`;
}

export const tsconfig = (compilerOptions: object = {}): string =>
  JSON.stringify({
    compilerOptions: {
      strict: true,
      types: [],
      lib: ["es2022"],
      target: "es2022",
      module: "preserve",
      skipLibCheck: true,
      ...compilerOptions,
    },
  });

/** Runs `fix --write` once on all the cases. Compare `actual` with `expected`. */
export async function fixCases(
  cases: readonly FixCase[],
  others: Files,
): Promise<{ actual: Files; expected: Files; result: unknown }> {
  const repository = createRepository({ ...others, ...Object.fromEntries(cases) });
  const run = await cli(repository.root, ["fix", "--write", "--json"]);
  if (run.exitCode !== 0) throw new Error(run.stderr + run.stdout);
  return {
    actual: Object.fromEntries(cases.map(([file]) => [file, repository.read(file)])),
    expected: Object.fromEntries(cases.map(([file, before, after = before]) => [file, after])),
    result: run.json(),
  };
}
