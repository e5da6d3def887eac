import { isForeignPath } from "../../checkout/foreign-files.ts";
import { gitRecords } from "../../checkout/git.ts";
import type { Diagnostic, Scan } from "../../checkout/scan/result.ts";
import { isTestFile } from "../../checkout/test-files.ts";
import { groupBy } from "../../plans/group-by.ts";

/** One finding of a step outranks hundreds of the step after the next. */
const harms = { breaks: 64, mayBreak: 12, upkeep: 2, advice: 1, layout: 0.5 };

/**
 * A rule's own `type` is the default. It calls an unused name a problem and a missing `key` nothing, so well-known
 * rules are placed here, by their name without the plugin's.
 */
const knownRules: [keyof typeof harms, RegExp][] = [
  [
    "breaks",
    /^(no-undef|jsx-no-undef|rules-of-hooks|jsx-key|require-v-for-key|require-each-key|valid-v-.*|(jsx-)?no-dupe?(licate)?-(keys|args|case|props|else-if|class-members|attributes)|no-(const|func|class|import|global)-assign|no-unsafe-(optional-chaining|negation|finally)|no-constant-binary-expression|no-unreachable|no-obj-calls|no-this-before-super|constructor-super|getter-return|use-isnan|valid-typeof|for-direction|no-unresolved|no-direct-mutation-state|set-state-in-render|no-async-client-component|no-focused-tests|no-only-tests|no-debugger)$/,
  ],
  [
    "mayBreak",
    /^(exhaustive-deps|array-callback-return|no-mutating-props|no-(implied-)?eval|no-new-func|jsx-no-target-blank|no-redeclare|no-base-to-string|require-array-sort-compare|alt-text)$/,
  ],
  [
    "upkeep",
    /^(no-(unused|useless|unnecessary|empty|restricted)(-.*)?|no-unsafe-(argument|assignment|call|member-access|return|function-type)|restrict-.*|ban-.*|explicit-.*|consistent-.*|no-(require-imports|var-requires|non-null-assertion|irregular-whitespace|control-regex|prototype-builtins|inner-declarations|confusing-void-expression|use-before-define|duplicate-imports|await-in-loop))$/,
  ],
  [
    "advice",
    /^(set-state-in-effect|preserve-manual-memoization|incompatible-library|only-export-components|no-img-element|no-page-custom-font|no-css-tags)$/,
  ],
];

/** What a finding of this rule can break. */
export function harmOf({ rules }: Pick<Scan, "rules">, rule: string): number {
  const name = rule.slice(rule.lastIndexOf("/") + 1);
  const byType = ({ problem: "mayBreak", suggestion: "upkeep", layout: "layout" } as const)[
    rules[rule]?.type ?? "suggestion"
  ];
  return harms[knownRules.find(([, names]) => names.test(name))?.[0] ?? byType];
}

/** Whether the rule is about speed or hot reloading. Code that it reports works, and is mostly meant as it is. */
export const isAdvice = (scan: Pick<Scan, "rules">, rule: string): boolean =>
  harmOf(scan, rule) === harms.advice;

export const mayBreak = (scan: Pick<Scan, "rules">, rule: string): boolean =>
  harmOf(scan, rule) >= harms.mayBreak;

const RECENT_COMMITS = 200;

/** How many of the latest commits changed each file. Adding a file is no change, so a shallow clone has none. */
export async function readChurn(root: string, commit: string): Promise<Map<string, number>> {
  const options = ["-z", "--format=", "--name-only", "--no-renames", "--diff-filter=M", "--no-merges"];
  const files = await gitRecords(root, [
    "log",
    "--no-show-signature",
    ...options,
    `--max-count=${RECENT_COMMITS}`,
    commit,
    "--",
  ]);
  return new Map([...groupBy(files, String)].map(([file, own]) => [file, own.length]));
}

/** How much a finding's place counts: more in a file that changes often, and less in tests or once suppressed. */
export function placeWeigher(churn: ReadonlyMap<string, number>): (finding: Diagnostic) => number {
  const known = new Map<string, number>();
  const ofFile = (file: string): number =>
    (1 + Math.log2(1 + (churn.get(file) ?? 0)) / 2) *
    (isForeignPath(file) ? 0.01 : isTestFile(file) ? 0.25 : 1);
  return (finding) => {
    const weight = known.get(finding.file) ?? ofFile(finding.file);
    known.set(finding.file, weight);
    return weight * ("suppression" in finding ? 0.5 : 1) * (finding.severity === 2 ? 1.5 : 1);
  };
}

export interface Ranking {
  scan: Pick<Scan, "rules">;
  weightOf(finding: Diagnostic): number;
}

/** Size counts on a log scale, so that a few likely bugs come before thousands of style warnings. */
export function byValue<Group extends { rule: string; owner: string; findings: readonly Diagnostic[] }>(
  groups: readonly Group[],
  { scan, weightOf }: Ranking,
): Group[] {
  const valued = groups.map((group) => {
    const size = group.findings.reduce((sum, finding) => sum + weightOf(finding), 0);
    return {
      group,
      key: `${group.rule}:${group.owner}`,
      value: harmOf(scan, group.rule) * Math.log2(1 + size),
    };
  });
  return valued.sort((a, b) => b.value - a.value || (a.key < b.key ? -1 : 1)).map(({ group }) => group);
}

/** Files stay whole, and those of equal weight keep their order. */
export function weightiestFirst(findings: readonly Diagnostic[], { weightOf }: Ranking): Diagnostic[] {
  const files = [...groupBy(findings, ({ file }) => file).values()].map((own) => ({
    own,
    weight: own.reduce((most, finding) => Math.max(most, weightOf(finding)), 0),
  }));
  return files.sort((a, b) => b.weight - a.weight).flatMap(({ own }) => own);
}
