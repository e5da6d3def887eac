import { hasTestName, isTestFile } from "../../../checkout/test-files.ts";
import { groupBy } from "../../../plans/group-by.ts";
import { plural } from "../../../prompts/markdown.ts";
import { distinct } from "../../tally.ts";
import type { Commit } from "../convention.ts";
import { areaOf } from "../filters/scope.ts";
import { selectorRule, type Extent } from "../forms/selector-rule.ts";
import { debugLogIn } from "../history/debugging-aids.ts";
import { nameOf } from "../rule/helpers.ts";
import { select } from "../syntax/selector.ts";
import { evidenceOf, type Finding, type MiningContext, type Proposal, type Source } from "./source.ts";
import { wrappedGlobals } from "./wrapped.ts";
import { stemOf } from "./wrapper-extent.ts";

/** How tests are focused. Only a call counts: one that a condition chooses is there on purpose. */
const focusWithOnly = {
  name: ".only",
  aid: "focused-test",
  before: "it.only($$args)",
  words: /\.only/,
  selector:
    "MemberExpression[object.name=/^(describe|context|it|test)$/][property.name='only']:matches(.callee, .object)",
};
const focusInJasmine = {
  name: "fit or fdescribe",
  aid: "focused-jasmine-test",
  before: "fit($$args)",
  words: /\bf(it|describe)\b/,
  selector: "CallExpression[callee.name=/^f(it|describe)$/][arguments.0.type=/Literal/]",
};
const reportsFocusedTests =
  /only-tests|(focused|exclusive)-test|antfu|(jest|vitest|mocha|playwright|ava|jasmine)\b.{0,30}(recommended|all)/i;
const LEAST_FOCUSED = 2;
/** With this many test files the guard is of use, even if no commit has needed it yet. */
const ENOUGH_TESTS = 10;
const refusesFocus = ["vitest", "@playwright/test", "ava"];

const LOG = "MemberExpression[object.name='console'][property.name='log']";
const speaksOfLogs = /\b(remov|rm|delet|drop|clean)\w*\b.*\b(console|debug\w*|logs?|logging)\b/i;
/** Commits that took out a log line: those that say so, or any at all. */
const LEAST_LOGS = { onPurpose: 2, any: 8 };
/** A folder does without `console.log` if it has at most one in this many files, and at most so many in all. */
const LOGS_LEFT = { filesEach: 40, most: 5 };

/** Debugging aids that the team has committed by mistake, and taken out by hand, several times. */
export const leftovers: Source<string[]> = {
  name: "leftover",
  /** The method of each use of `console`. */
  read: (file) =>
    file.text.includes("console")
      ? select(file, "MemberExpression[object.name='console']").map((node) => nameOf(node) ?? "log")
      : undefined,
  find: (context, readings) => [focusedTests(context) ?? [], debugLogs(context, readings) ?? []].flat(),
};

function focusedTests({ tree, history, config }: MiningContext): Finding | undefined {
  const usesJasmine = ["jasmine", "jasmine-core"].some((name) => config.majorOf(name) !== undefined);
  const focus = usesJasmine ? focusInJasmine : focusWithOnly;
  const commits = history.fixes.get(focus.aid) ?? [];
  const tests = tree.own.filter(hasTestName);
  if (commits.length === 0 && (tests.length < ENOUGH_TESTS || config.text === "")) return undefined;
  const forms = { before: focus.before, after: "it($$args)" };
  if (
    reportsFocusedTests.test(config.text) ||
    config.restricts(["only"]) ||
    /fdescribe|f\(it\|/.test(config.text)
  )
    return { ...forms, filter: "the config has a setting for it already" };
  const message = `With ${focus.name} the other tests are skipped. Remove it before you commit.`;
  const mayMatch = (file: string): boolean => focus.words.test(tree.text(file));
  const rule = selectorRule(tree, { selectors: [focus.selector], message, mayMatch }, { coversTests: true });
  const isBroken = rule.violations.length > 0;
  if (commits.length === 0 && !isBroken && refusesFocus.some((name) => config.majorOf(name) !== undefined))
    return { ...forms, filter: "the test runner fails on it in CI" };
  if (commits.length === 0 && !isBroken && config.sharedConfigs.length > 0)
    return { ...forms, filter: "a shared config may have a rule for it" };
  const evidence = evidenceOf(`No lint rule stops it in any of ${plural(tests.length, "test file")}.`, 0);
  return {
    ...rule,
    ...forms,
    ...takenOutBy(commits),
    ...(commits.length === 0 && { evidence, score: 7 }),
    ...(isBroken && { showsBugs: true, score: 24 }),
    keys: ["leftover:only"],
    names: ["no-focused-tests"],
    isMinor: !isBroken && commits.length < LEAST_FOCUSED,
  };
}

function debugLogs(
  { tree, history, config }: MiningContext,
  readings: ReadonlyMap<string, string[]>,
): Finding | undefined {
  const code = tree.own.filter((file) => !isTestFile(file) && !tree.toolingAt(file));
  const removalsIn = (files: string[]): Commit[] => {
    const all = distinct(
      distinct(files.map(areaOf)).flatMap((area) => history.fixes.get(debugLogIn(area)) ?? []),
    );
    const onPurpose = all.filter(({ subject }) => speaksOfLogs.test(subject));
    return onPurpose.length >= LEAST_LOGS.onPurpose || all.length >= LEAST_LOGS.any
      ? distinct([...onPurpose, ...all])
      : [];
  };
  if (removalsIn(code).length === 0) return undefined;
  const forms = { before: "console.log($$args)", after: "" };
  if (config.sets("no-console") || /airbnb|antfu/.test(config.text))
    return { ...forms, filter: "the config has a setting for it already" };

  const logsIn = (files: string[]): number =>
    files.flatMap((file) => readings.get(file) ?? []).filter((method) => method === "log").length;
  const quiet = [...groupBy(code, areaOf)].filter(
    ([area, files]) =>
      area !== "" && files.length >= 10 && logsIn(files) <= files.length / LOGS_LEFT.filesEach,
  );
  const covered = quiet.flatMap(([, files]) => files);
  if (
    covered.length < code.length / 2 ||
    removalsIn(covered).length === 0 ||
    logsIn(covered) > LOGS_LEFT.most
  )
    return { ...forms, filter: `the team keeps ${logsIn(code)} of them on purpose` };

  const folders = quiet.map(([area]) => area);
  const scripts = [...readings.keys()]
    .filter((file) => folders.includes(areaOf(file)))
    .flatMap((file) => tree.toolingAt(file) ?? []);
  const loggers = covered.filter((file) => wrappedGlobals.console?.role.test(stemOf(file)));
  const exempt = [
    ...distinct(scripts).map((path) => ({ path, reason: "a script" })),
    ...loggers.map((path) => ({ path, reason: "a logger" })),
  ];
  const extent: Extent = { folders, exempt };
  const message = "Reports console.log, which is easily left behind after debugging.";
  const mayMatch = (file: string): boolean => readings.has(file) || !tree.isOwn(file);
  const rule = selectorRule(tree, { selectors: [LOG], message, mayMatch, ruleId: "no-console" }, extent);
  const allow = distinct(["warn", "error", ...[...readings.values()].flat()]).filter((one) => one !== "log");
  return {
    ...rule,
    ...forms,
    ...takenOutBy(removalsIn(covered)),
    form: { kind: "stock", rules: { "no-console": [{ allow: allow.sort() }] } },
    keys: ["leftover:console", "wrapper:console"],
    names: ["no-console"],
  };
}

const takenOutBy = (commits: Commit[]): Pick<Proposal, "evidence" | "showsBugs" | "examples" | "score"> => ({
  evidence: evidenceOf(`${plural(commits.length, "commit")} took this out by hand.`, 0, {
    edits: commits.length,
    commits: commits.slice(0, 10).map(({ hash, subject }) => ({ hash, subject, edits: 1 })),
  }),
  showsBugs: false,
  examples: [],
  score: 8 + Math.min(3, Math.log2(commits.length)) / 2,
});
