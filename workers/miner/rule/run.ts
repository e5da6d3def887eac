import { createRequire } from "node:module";
import path from "node:path";
import type { Linter, Rule } from "eslint";
import { isTypeScriptFile } from "../../../checkout/source-files.ts";
import { applyEdits } from "../../text-edits.ts";

// Loaded on first use: a run that finds everything in its cache needs neither ESLint nor TypeScript.
const load = createRequire(import.meta.url);

/** A rule that the miner wrote in CommonJS. */
export function loadRule(source: string): Rule.RuleModule {
  const module = { exports: {} as Rule.RuleModule };
  new Function("module", "require", source)(module, load);
  return module.exports;
}

/**
 * Lints one text with our own ESLint, with one written rule or some of ESLint's own.
 * Undefined when it does not parse.
 */
export function lint(
  root: string,
  file: string,
  text: string,
  rules: Rule.RuleModule | string[],
): Linter.LintMessage[] | undefined {
  const { Linter } = load("eslint") as { Linter: new (options: object) => Linter };
  const ids = Array.isArray(rules) ? rules : ["mined/rule"];
  const attempt = (sourceType: Linter.SourceType): Linter.LintMessage[] | undefined => {
    const config: Linter.Config = {
      files: ["**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}"],
      plugins: Array.isArray(rules) ? {} : { mined: { rules: { rule: rules } } },
      languageOptions: {
        sourceType,
        parserOptions: { ecmaFeatures: { jsx: true } },
        ...(isTypeScriptFile(file) && { parser: load("@typescript-eslint/parser") as Linter.Parser }),
      },
      rules: Object.fromEntries(ids.map((id) => [id, "warn"])),
    };
    const messages = new Linter({ cwd: root }).verify(text, config, path.join(root, file));
    return messages.some(({ fatal }) => fatal)
      ? undefined
      : messages.filter(({ ruleId }) => ids.includes(ruleId ?? ""));
  };
  return attempt("module") ?? attempt("commonjs");
}

export const applyFix = (text: string, fix: Rule.Fix): string => applyEdits(text, [fix]);

export const fixIn = (message: Linter.LintMessage | undefined): Rule.Fix | undefined =>
  message?.fix ?? message?.suggestions?.[0]?.fix;
