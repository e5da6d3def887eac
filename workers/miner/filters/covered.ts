import type { Candidate } from "../convention.ts";
import { detectorOf } from "../rule/detector.ts";
import type { Example } from "../rule/examples.ts";
import { lint } from "../rule/run.ts";
import { wordsOf } from "../syntax/parse.ts";
import { isLintConfig, type Files } from "../tree/files.ts";

/** ESLint's own rules that ask for one form in place of another, and need no options to do so. */
const stockRules = [
  "eqeqeq",
  "no-array-constructor",
  "no-eval",
  "no-implicit-coercion",
  "no-new-wrappers",
  "no-object-constructor",
  "no-useless-call",
  "prefer-exponentiation-operator",
  "prefer-numeric-literals",
  "prefer-object-has-own",
  "prefer-object-spread",
  "prefer-regex-literals",
  "prefer-spread",
  "no-prototype-builtins",
  "radix",
  "symbol-description",
  "use-isnan",
];

/** The stock rule that reports an example's old form and accepts its new one. */
export function stockRuleFor(root: string, file: string, { before, after }: Example): string | undefined {
  if (after === undefined) return undefined;
  const [old = [], now = []] = [before, after].map((code) =>
    lint(root, file, code, stockRules)?.map(({ ruleId }) => ruleId),
  );
  return stockRules.find((rule) => old.includes(rule) && !now.includes(rule));
}

/** Plugin rules that are known to cover a pattern, by the pattern's old form. */
const pluginRules: [before: RegExp, rule: RegExp][] = [
  [/^\$builtin$/, /prefer-node-protocol|enforce-node-protocol/],
  [/^console\./, /no-console['"]?\s*:\s*\[?\s*(?:['"](?:error|warn)['"]|[12])\s*[,}\n]/],
  [/\.indexOf\(.*[<>=]/, /prefer-includes/],
  [/\.match\(/, /prefer-regexp-exec/],
];

/**
 * Whether the ESLint config already asks for this, going by its text: `mine` runs where nothing is installed.
 * The gate asks the repository's real ESLint as well.
 */
export function isConfigured({ convention }: Candidate, name: string, files: Files): boolean {
  const config = [...files].flatMap(([file, text]) => (isLintConfig(file) ? [text] : [])).join("\n");
  if (new RegExp(`[/'"\\s]${name}['"]?\\s*:`).test(config)) return true;
  if (pluginRules.some(([before, rule]) => before.test(convention.change.before ?? "") && rule.test(config)))
    return true;
  const { anchors } = detectorOf(convention, "before");
  const restrictions =
    config.match(/no-restricted-[^]*?(?=['"][\w@/-]+['"]\s*:\s*(?:\[\s*)?['"](?:error|warn|off)|$)/g) ?? [];
  return (
    anchors.length > 0 &&
    restrictions.some((text) => anchors.every((anchor) => wordsOf(text).includes(anchor)))
  );
}
