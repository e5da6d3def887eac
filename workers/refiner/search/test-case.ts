import type { RuleTester } from "eslint";
import { requireFromLintRoot } from "../../../checkout/scan/installation.ts";
import { isTable } from "../examples/case.ts";
import { realRunOf } from "../examples/rule-testers.ts";
import type { RuleFinding } from "../finding.ts";
import { ESPREE } from "../runner/parsers.ts";
import type { SnippetLinter } from "../runner/snippet-linter.ts";
import { Trial } from "../runner/trial.ts";
import { HANG_MS, SLOW_HANG_MS, withinLimit } from "../runner/watchdog.ts";
import { reproduce } from "./reproduce.ts";

type Expectation = Partial<Pick<RuleTester.InvalidTestCase, "errors" | "output">>;

/** What a mended rule does with the code. Without `errors`, the code is valid. */
function expectationOf(linter: SnippetLinter, finding: RuleFinding): Expectation {
  const { check, kind, control, suggestion, line, column } = finding;
  if (kind === "crash" || check === "extra-report" || check === "new-report") return {};
  const trial = new Trial(linter, finding);
  const { reports } = trial;
  if (kind === "false-negative")
    return {
      errors: Math.max(control === undefined ? 0 : trial.on(control).reports.length, reports.length + 1),
    };
  const output = trial.autofix ? { output: trial.fixed } : {};
  if (check === "duplicate-report")
    return { errors: new Set(reports.map((each) => JSON.stringify(each))).size, ...output };
  if (kind !== "message" && !suggestion) return { errors: reports.length, output: null };
  const errors = reports.map((report) => {
    const name = report.messageId ? { messageId: report.messageId } : { message: report.message };
    if (report.line !== line || report.column !== column) return name;
    return kind === "message" ? { message: "The complete message" } : { ...name, suggestions: [] };
  });
  return { errors, ...output };
}

/** Whether ESLint's own RuleTester fails the case. */
function failsToday({ subject }: SnippetLinter, finding: RuleFinding, expectation: Expectation): boolean {
  const load = requireFromLintRoot();
  const { RuleTester: Tester } = load("eslint") as { RuleTester: typeof RuleTester };
  // In ESLint 8, the tester for flat configs has another name.
  const { FlatRuleTester = Tester } = load("eslint/use-at-your-own-risk") as {
    FlatRuleTester?: typeof RuleTester;
  };
  const { languageOptions, settings } = subject.configFor(finding);
  const { code, filename, options } = finding;
  const testCase = { code, filename, options, ...expectation };
  const cases = expectation.errors ? { valid: [], invalid: [testCase] } : { valid: [testCase], invalid: [] };
  // A test file may have pointed these at its framework.
  Object.assign(FlatRuleTester, { describe: null, it: null });
  const tester = new FlatRuleTester({ languageOptions, settings });
  try {
    withinLimit(SLOW_HANG_MS, () =>
      realRunOf(FlatRuleTester).call(tester, "rule", subject.rule, cases as never),
    );
    return false;
  } catch {
    return true;
  }
}

type Table = Record<string, unknown>;

/** A table without the entries, at any depth, that `suffices` can do without. Undefined if it needs none. */
function pruned(table: Table = {}, suffices: (smaller?: Table) => boolean): Table | undefined {
  if (Object.keys(table).length === 0 || suffices()) return undefined;
  let kept = table;
  for (const key of Object.keys(table)) {
    const { [key]: value, ...rest } = kept;
    if (suffices(rest)) kept = rest;
    else if (isTable(value))
      kept = { ...kept, [key]: pruned(value, (part) => suffices({ ...rest, [key]: part ?? {} })) ?? {} };
  }
  return kept;
}

/** A finding inherits all that its tester sets for every case, and most of that is empty or ESLint's default. */
function withNeededSetup(linter: SnippetLinter, finding: RuleFinding): RuleFinding {
  const { control, check, observed } = finding;
  const limitMs = check === "hang" ? HANG_MS : SLOW_HANG_MS;
  const shows = (example: RuleFinding): boolean =>
    reproduce(linter, { example, control, checks: [check] }, limitMs)?.observation.observed === observed;
  const settings = pruned(finding.settings, (each) => shows({ ...finding, settings: each }));
  const languageOptions = pruned(finding.languageOptions, (each) =>
    shows({ ...finding, settings, languageOptions: each }),
  );
  return { ...finding, settings, languageOptions };
}

/** A RuleTester case for a finding, and the list that it belongs in. Undefined if it would pass on the faulty rule. */
export function failingTestCase(linter: SnippetLinter, found: RuleFinding): string | undefined {
  const finding = withNeededSetup(linter, found);
  const { code, filename, options, settings, languageOptions, parser = ESPREE, kind, check } = finding;
  const expectation = expectationOf(linter, finding);
  if (check !== "hang" && !failsToday(linter, finding, expectation)) return undefined;
  const fields = {
    code,
    filename,
    options: options.length > 0 ? options : undefined,
    settings,
    languageOptions,
    ...expectation,
  };
  const lines = Object.entries(fields).flatMap(([key, value]) =>
    value === undefined
      ? []
      : `  ${key}: ${JSON.stringify(value)},${value === null ? " // or the correctly fixed code" : ""}`,
  );
  const list =
    kind === "crash"
      ? "valid, or invalid if it should be reported"
      : expectation.errors
        ? "invalid"
        : "valid";
  return [`// ${list}${parser === ESPREE ? "" : `; with ${parser}`}`, "{", ...lines, "},"].join("\n");
}
