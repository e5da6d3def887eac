import { isTestFile } from "../../../checkout/test-files.ts";
import { groupBy } from "../../../plans/group-by.ts";
import { distinct } from "../../tally.ts";
import { selectorRule } from "../forms/selector-rule.ts";
import { nameOf, usesOfResult, type Node } from "../rule/helpers.ts";
import { definitionOf, isAsyncFunction, type Elsewhere } from "../syntax/definitions.ts";
import { lineOf, type ParsedFile } from "../syntax/parse.ts";
import { attribute } from "../syntax/selector.ts";
import type { Violation } from "../tree/tree.ts";
import { mdn } from "./hazards/hazard.ts";
import { isSet } from "./presets.ts";
import { evidenceOf, type Finding, type MiningContext, type Source } from "./source.ts";

/** A call whose result is tested or read. */
interface Call {
  line: number;
  isAwaited: boolean;
  /** A selector for the place of the call. */
  place: string;
  called: string;
  /** For a method, a selector for its object, since many others have a method of that name. */
  receiver?: string;
  /** Absent if this file defines the function, as an async one. */
  from?: Elsewhere;
}

const TESTED = ".test, UnaryExpression[operator='!'] > *";
const IN_TEST = "LogicalExpression:matches(.test,UnaryExpression>*,LogicalExpression>*) > *";
const MESSAGE =
  "This function is async, so this is a promise: always truthy, and without the result's properties. Await it first.";
/** The rule names the functions that are misused, and this many more whose awaited result is tested. */
const MOST_GUARDED = 8;

/** Calls of the repository's own async functions whose promise is taken for the result. */
export const unawaited: Source<Call[]> = {
  name: "unawaited",
  read(file) {
    const calls = isTestFile(file.path)
      ? []
      : file.nodes("CallExpression").flatMap((node) => callAt(node, file) ?? []);
    return calls.length > 0 ? calls : undefined;
  },
  find(context, readings) {
    const { modules } = context;
    const isAsync = (file: string, { specifier, name }: Elsewhere): boolean => {
      const source = modules.resolve(file, specifier);
      return source !== undefined && modules.exportsAsync(source, name);
    };
    const calls = [...readings].flatMap(([file, all]) =>
      all.flatMap((call) => (!call.from || isAsync(file, call.from) ? { ...call, file } : [])),
    );
    return calls.every(({ isAwaited }) => isAwaited) ? [] : [judge(calls, context)];
  },
};

function callAt(node: Node, file: ParsedFile): Call | undefined {
  if (node.type !== "CallExpression") return undefined;
  const { callee, parent } = node;
  const called = nameOf(callee);
  const isAwaited = parent.type === "AwaitExpression";
  const place = placeOfValue(isAwaited ? parent : node);
  if (!called || (!place && parent.type !== "VariableDeclarator")) return undefined;
  const definition = definitionOf(callee, file);
  const from = definition && "specifier" in definition ? definition : undefined;
  if ((!from && !isAsyncFunction(definition)) || (!place && !isHeldAsValue(node, file))) return undefined;
  return {
    line: lineOf(file, node),
    isAwaited,
    place: place ?? "VariableDeclarator > *",
    called,
    receiver: callee.type === "MemberExpression" ? receiverOf(callee.object) : undefined,
    from,
  };
}

function receiverOf(object: Node): string {
  if (object.type === "Identifier") return attribute("callee.object.name", object.name);
  const name = object.type === "MemberExpression" && nameOf(object);
  return name ? attribute("callee.object.property.name", name) : attribute("callee.object.type", object.type);
}

/** A selector for the place of an expression, if a promise makes no sense there. */
function placeOfValue(node: Node): string | undefined {
  const { parent } = node;
  if (!parent) return undefined;
  if (
    ("test" in parent && parent.test === node) ||
    (parent.type === "UnaryExpression" && parent.operator === "!")
  )
    return TESTED;
  if (parent.type === "LogicalExpression")
    return placeOfValue(parent)?.startsWith(TESTED) ? `${TESTED}, ${IN_TEST}` : undefined;
  if (parent.type === "VariableDeclarator" && parent.id.type !== "Identifier")
    return "VariableDeclarator[id.type=/Pattern/] > *";
  const isRead = parent.type === "MemberExpression" && parent.object === node;
  return isRead && !/^(then|catch|finally)$/.test(nameOf(parent) ?? "then")
    ? "MemberExpression[property.name!=/^(then|catch|finally)$/] > .object"
    : undefined;
}

/** Whether the call's constant is tested or read, and never waited for nor handed on as a promise. */
function isHeldAsValue(call: Node, file: ParsedFile): boolean {
  const declaration = call.parent?.parent;
  if (declaration?.type !== "VariableDeclaration" || declaration.kind !== "const") return false;
  const uses = usesOfResult(call, file.context);
  const mayWait = (use: Node): boolean =>
    !placeOfValue(use) && /^(Await|Member|Array|Assignment)Expression$|^Return/.test(use.parent?.type ?? "");
  return uses.some(placeOfValue) && !uses.some(mayWait);
}

function judge(calls: (Call & Violation)[], { tree, config }: MiningContext): Finding {
  const mistakes = calls.filter(({ isAwaited }) => !isAwaited);
  const names = distinct(mistakes.map(({ called }) => called));
  const forms = { before: `if (${names[0]}($$args)) {}`, after: "" };
  if (isSet("no-misused-promises", config))
    return { ...forms, filter: "the config sets no-misused-promises" };
  if (config.text.includes(MESSAGE.slice(0, 50)))
    return { ...forms, filter: "the config has this entry already" };

  const places = distinct([TESTED, ...mistakes.map(({ place }) => place)].flatMap((one) => one.split(", ")));
  const selectorFor = (some: Call[], where: string[]): string[] => {
    const callees = [...groupBy(some, ({ receiver = "" }) => receiver)].map(
      ([receiver, own]) =>
        receiver +
        attribute(
          receiver ? "callee.property.name" : "callee.name",
          ...distinct(own.map(({ called }) => called)),
        ),
    );
    const callee = callees.length > 1 ? `:matches(${callees.join(", ")})` : callees.join();
    return callee ? [`CallExpression${callee}:matches(${where.join(", ")})`] : [];
  };
  const entryFor = (some: Call[]) => {
    const mayMatch = (file: string): boolean => some.some(({ called }) => tree.text(file).includes(called));
    return {
      // The promise of a function that nobody misused may well be kept for later.
      selectors: [
        ...selectorFor(
          some.filter(({ isAwaited }) => !isAwaited),
          places,
        ),
        ...selectorFor(
          some.filter(({ isAwaited }) => isAwaited),
          [TESTED],
        ),
      ],
      message: MESSAGE,
      mayMatch,
    };
  };
  // A selector goes by names, so it may also match a namesake, or a promise that is kept on purpose.
  const straysOf = (some: Call[]): Violation[] =>
    selectorRule(tree, entryFor(some), {}).violations.filter(
      ({ file, line }) => !mistakes.some((one) => one.file === file && one.line === line),
    );
  const tested = calls.filter(({ place, called }) => place.startsWith(TESTED) && !names.includes(called));
  const guarded = [...new Map(tested.map((call) => [call.called, call])).values()]
    .slice(0, MOST_GUARDED)
    .filter((call) => straysOf([call]).length === 0);
  const exempt = distinct(straysOf(mistakes).map(({ file }) => file)).map((path) => ({
    path,
    reason: "a call of that name may be right here",
  }));
  const rule = selectorRule(tree, entryFor([...mistakes, ...guarded]), { exempt });
  if (rule.violations.length < Math.max(1, exempt.length))
    return { ...forms, filter: "a config entry cannot tell these calls from the rest" };
  const summary = `Declared async, and used without await: ${names.map((one) => `\`${one}\``).join(", ")}.`;
  return {
    ...rule,
    ...forms,
    keys: ["unawaited:value"],
    names: ["await-before-use"],
    evidence: evidenceOf(summary, 0, { url: mdn("JavaScript/Reference/Statements/async_function") }),
    showsBugs: true,
    examples: [],
    score: 29,
  };
}
