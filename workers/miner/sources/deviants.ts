import { isTypeScriptFile } from "../../../checkout/source-files.ts";
import { isTestFile } from "../../../checkout/test-files.ts";
import { groupBy } from "../../../plans/group-by.ts";
import { distinct, mostCommon } from "../../tally.ts";
import type { Convention, Scope } from "../convention.ts";
import { UNCAUGHT } from "../forms/pattern-entry.ts";
import { patternRule } from "../forms/pattern-rule.ts";
import { scopeOf, selectorRule } from "../forms/selector-rule.ts";
import { isInAsyncFunction } from "../rule/helpers.ts";
import { kebab } from "../rule/names.ts";
import { callUsesIn, type CallUses, type Treatment } from "../syntax/call-uses.ts";
import { importOrigin } from "../syntax/origin.ts";
import { lineOf } from "../syntax/parse.ts";
import { attribute, callOf } from "../syntax/selector.ts";
import type { Violation } from "../tree/tree.ts";
import { catchesOwnErrors } from "./dropped-promises.ts";
import { isSet } from "./presets.ts";
import { evidenceOf, type Finding, type MiningContext, type Source } from "./source.ts";

/** One function, with its calls in all files. */
interface Callee {
  /** The file that defines it, if it is the repository's own. */
  home?: string;
  written: string;
  uses: (CallUses & { file: string })[];
}

/** Something that callers do with a function, and what it is to leave that out. */
interface Habit {
  name: string;
  kept: Treatment;
  broken: Treatment;
  /** The habit must be kept this often, and in this share of the calls. */
  least: { calls: number; share: number };
  score: number;
  describe(call: string, cleanUp: string): { done: string; after: string; message: string };
  /** Absent where only a module can tell. */
  selector?(call: string, cleanUp: string): string;
}

const MOST_DEVIANTS = 5;
const MOST_NAMESAKES = 3;
const LONE_CALL_SCORE = 5;

const habits: Habit[] = [
  {
    name: "await",
    kept: "awaited",
    broken: "dropped",
    least: { calls: 6, share: 0.85 },
    score: 25,
    describe: (call) => ({
      done: "awaited",
      after: `await ${call}($$args)`,
      message: `Nothing waits for ${call}() here, and its failure goes unseen. Await it, return it to code that waits, or catch its failure.`,
    }),
    selector: (call) => `:function[async=true] ExpressionStatement > ${call}`,
  },
  {
    name: "clean-up",
    kept: "cleaned",
    broken: "abandoned",
    least: { calls: 5, share: 0.8 },
    score: 21,
    describe: (call, cleanUp) => ({
      done: `followed by \`${cleanUp}()\``,
      after: `const $r = ${call}($$args); $r.${cleanUp}()`,
      message: `What ${call}() returns leaks unless ${cleanUp}() is called on it.`,
    }),
    selector: (call, cleanUp) =>
      `VariableDeclarator ${call}:not(:function:has(${attribute("property.name", cleanUp)}) *)`,
  },
  {
    name: "check",
    kept: "checked",
    broken: "unchecked",
    least: { calls: 8, share: 0.8 },
    score: 14,
    describe: (call) => ({
      done: "checked for a result",
      after: `const $r = ${call}($$args); if (!$r) …`,
      message: `Check that ${call}() returned a value before using it.`,
    }),
  },
  {
    name: "try",
    kept: "caught",
    broken: "uncaught",
    least: { calls: 10, share: 0.9 },
    score: 8,
    describe: (call) => ({
      done: "inside `try`",
      after: `try { await ${call}($$args) } catch { … }`,
      message: `${call}() can fail. Call it inside try, and handle the error.`,
    }),
    selector: (call) =>
      `ExpressionStatement > CallExpression > :function AwaitExpression > ${call}${UNCAUGHT}`,
  },
];

/** A function that is nearly always awaited, checked, caught or cleaned up after, and somewhere is not. */
export const deviants: Source<CallUses[]> = {
  name: "deviant",
  read: (file) => (isTestFile(file.path) ? undefined : callUsesIn(file)),
  find(context, readings) {
    const calls = [...readings].flatMap(([file, all]) =>
      all.map((uses) => ({ ...uses, file, home: context.modules.resolve(file, uses.specifier) })),
    );
    const byCallee = groupBy(
      calls,
      ({ home, specifier, name }) => `${home ?? specifier.replace(/^node:/, "")} ${name}`,
    );
    return [...byCallee.values()].flatMap((uses) => {
      const written = mostCommon(uses.map((one) => one.written))?.value ?? "";
      return habits.flatMap((habit) => judge({ home: uses[0]?.home, written, uses }, habit, context) ?? []);
    });
  },
};

const sitesOf = ({ uses }: Callee, treatment: Treatment): Violation[] =>
  uses.flatMap((one) => (one[treatment] ?? []).map((line) => ({ file: one.file, line })));

function judge(callee: Callee, habit: Habit, context: MiningContext): Finding | undefined {
  const [kept, broken] = [sitesOf(callee, habit.kept), sitesOf(callee, habit.broken)];
  // A function that is often started and left to run is meant to be used so.
  const others = broken.length + (habit.name === "await" ? sitesOf(callee, "started").length : 0);
  if (broken.length === 0 || kept.length < Math.max(habit.least.calls, 2 * others)) return undefined;

  const { written, uses, home } = callee;
  const cleanUp = mostCommon(uses.flatMap((one) => one.cleanUp ?? []))?.value ?? "";
  const { done, after, message } = habit.describe(written, cleanUp);
  const before = `${written}($$args)`;
  const miss = (filter: string): Finding => ({ before, after, filter });
  const total = kept.length + others;
  const share = kept.length / total;
  if (share < habit.least.share || broken.length > MOST_DEVIANTS)
    return miss(`only ${kept.length} of ${total} calls are ${done}`);
  if (distinct(kept.map(({ file }) => file)).length < 2) return miss("one file has all the evidence");
  if (habit.name === "await" && isSet("no-floating-promises", context.config))
    return miss("the config sets no-floating-promises");
  if (habit.name === "await" && home && !returnsPromise(callee, context.tree.text(home)))
    return miss("its definition does not show that it returns a promise");
  if (
    ["await", "try"].includes(habit.name) &&
    home &&
    catchesOwnErrors(context.tree.parse(home), definedName(callee))
  )
    return miss("it catches its own errors");
  if (context.config.text.includes(message.slice(0, 50))) return miss("the config has this entry already");

  const rule = habit.selector
    ? bySelector(callee, (call) => habit.selector?.(call, cleanUp) ?? "", broken, message, context)
    : byModule(callee, broken, message, context);
  if (typeof rule === "string") return miss(rule);
  // One missing `await` on a function of the team's own calls for a fix more than for a rule.
  const score = habit.name === "await" && home && broken.length === 1 ? LONE_CALL_SCORE : habit.score;
  return {
    examples: [],
    ...rule,
    keys: [`${habit.name}:${written}`],
    names: [kebab(habit.name, written)],
    before,
    after: habit.name === "await" && !broken.every((site) => canAwait(site, context)) ? "" : after,
    evidence: evidenceOf(`${kept.length} of its ${total} calls are ${done}.`, kept.length, {
      definition: kept[0],
    }),
    showsBugs: score >= 20,
    score: score + 20 * (share - 0.9) + Math.log10(kept.length),
  };
}

function canAwait({ file, line }: Violation, { tree }: MiningContext): boolean {
  const parsed = tree.parse(file);
  const calls = parsed?.nodes("ExpressionStatement").filter((node) => lineOf(parsed, node) === line);
  return calls?.every(isInAsyncFunction) ?? false;
}

const definedName = ({ uses, written }: Callee): string =>
  (uses[0]?.name.replace(/^\*$/, written) ?? "").replace(/.*\./, "");

/** Awaiting a plain value is harmless, so callers may do it out of habit. */
function returnsPromise(callee: Callee, definition: string): boolean {
  const name = definedName(callee).replaceAll("$", "\\$");
  const declared = new RegExp(
    `(function\\s+|^\\s*(static\\s+|public\\s+)*)${name}\\s*[(<]|\\b${name}\\s*[:=]\\s*(async|\\(|function)`,
    "m",
  ).exec(definition);
  const isAsync = new RegExp(`async\\s+(function\\s+)?${name}\\b|\\b${name}\\s*[:=]\\s*async`).test(
    definition,
  );
  // What the file does not define, it takes from a library.
  return (
    isAsync || !declared || /Promise|\.then\(/.test(definition.slice(declared.index, declared.index + 400))
  );
}

function bySelector(
  { uses }: Callee,
  selectorFor: (call: string) => string,
  broken: Violation[],
  message: string,
  { tree }: MiningContext,
): ReturnType<typeof selectorRule> | string {
  const spellings = distinct(
    uses.filter(({ file }) => broken.some((site) => site.file === file)).map(({ written }) => written),
  );
  const names = spellings.map((written) => written.split("."));
  const selectors = names.map((parts) => selectorFor(callOf(parts.slice(0, -1), parts.at(-1) ?? "")));
  const mayMatch = (file: string): boolean =>
    spellings.some((written) => tree.text(file).includes(`${written}(`));
  const { violations } = selectorRule(tree, { selectors, message, mayMatch }, {});
  const strays = violations.filter(
    ({ file, line }) => !broken.some((site) => site.file === file && site.line === line),
  );
  const namesakes = distinct(strays.map(({ file }) => file));
  if (namesakes.length > Math.min(MOST_NAMESAKES, broken.length)) return "other functions have the same name";
  const exempt = namesakes.map((path) => ({ path, reason: "the name means something else here" }));
  const rule = selectorRule(tree, { selectors, message, mayMatch }, { exempt });
  return rule.violations.length > 0 ? rule : "a config entry cannot tell the deviants from the rest";
}

function byModule(
  { uses, written, home }: Callee,
  broken: Violation[],
  message: string,
  context: MiningContext,
): NonNullable<ReturnType<typeof patternRule>> | string {
  const files = distinct(broken.map(({ file }) => file));
  if (files.every(isTypeScriptFile)) return "TypeScript checks this";
  const [root = "", ...members] = written.split(".");
  const origins = uses.map(({ file, specifier, name }) => {
    const exported = name.split(".").length > members.length ? (name.split(".")[0] ?? "*") : "*";
    return { ...importOrigin(file, specifier, exported), file: home };
  });
  const [origin] = origins;
  const convention: Convention = {
    change: { shape: "check", before: `${written}($$args)` },
    from: origin
      ? { [root]: { ...origin, modules: distinct(origins.flatMap(({ modules }) => modules)) } }
      : {},
    to: {},
    limits: {},
    keepsBehaviour: false,
  };
  const scope: Scope = { ...scopeOf(context.tree, {}, () => false), exemptsTests: true };
  const rule = patternRule({ convention, message, scope, edits: [] }, context);
  return rule && rule.violations.length > 1 ? rule : "it would be a module for at most one place";
}
