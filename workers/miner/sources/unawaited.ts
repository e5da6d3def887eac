import { isTestFile } from "../../../checkout/test-files.ts";
import { distinct } from "../../tally.ts";
import { selectorRule } from "../forms/selector-rule.ts";
import { isCaught, isInAsyncFunction, nameOf, usesOfResult, type Node } from "../rule/helpers.ts";
import { definitionOf, isAsyncFunction } from "../syntax/definitions.ts";
import { lineOf, type ParsedFile } from "../syntax/parse.ts";
import { attribute } from "../syntax/selector.ts";
import { catchesOwnErrors } from "./dropped-promises.ts";
import { mdn } from "./hazards/hazard.ts";
import { isSet } from "./presets.ts";
import { evidenceOf, type Finding, type MiningContext, type Source } from "./source.ts";

/** A call that is a mistake if its function is async. */
interface Call {
  misuse: keyof typeof misuses;
  line: number;
  /** A selector for the call's place. */
  place: string;
  /** The last name of the callee, and the path to it in a selector. */
  called: string;
  path: "callee.name" | "callee.property.name";
  /** Absent if this file defines the function, as an async one. */
  from?: { specifier: string; name: string };
}

const misuses = {
  value: {
    name: "await-before-use",
    before: (call: string) => `if (${call}($$args)) {}`,
    message:
      "This function is async, so this is a promise: always truthy, and without the result's properties. Await it first.",
    stockRule: "no-misused-promises",
  },
  return: {
    name: "await-return-in-try",
    before: (call: string) => `try { return ${call}($$args); } catch {}`,
    message: "This function is async, so its failure passes the catch below. Write return await.",
    stockRule: "return-await",
  },
};

const AS_VALUE = ".test, UnaryExpression[operator='!'] > *";

/** Calls of the repository's own async functions whose promise is taken for the result, or escapes a `catch`. */
export const unawaited: Source<Call[]> = {
  name: "unawaited",
  read(file) {
    const calls = isTestFile(file.path)
      ? []
      : file.nodes("CallExpression").flatMap((node) => callAt(node, file));
    return calls.length > 0 ? calls : undefined;
  },
  find(context, readings) {
    const { tree, modules } = context;
    const mistakes = [...readings].flatMap(([file, calls]) =>
      calls.flatMap((call) => {
        const { from, misuse, called } = call;
        const source = from && modules.resolve(file, from.specifier);
        const home = from ? source && modules.homeOfAsync(source, from.name) : file;
        const isHarmless = !home || (misuse === "return" && catchesOwnErrors(tree.parse(home), called));
        return isHarmless ? [] : { ...call, file };
      }),
    );
    return distinct(mistakes.map(({ misuse }) => misuse)).map((misuse) =>
      judge(
        misuse,
        mistakes.filter((one) => one.misuse === misuse),
        context,
      ),
    );
  },
};

function callAt(node: Node, file: ParsedFile): Call[] {
  if (node.type !== "CallExpression") return [];
  const called = nameOf(node.callee);
  const { parent } = node;
  const isReturned = parent.type === "ReturnStatement" && isCaught(node) && isInAsyncFunction(node);
  const place = isReturned ? "TryStatement[handler] > .block ReturnStatement > *" : placeOfValue(node);
  if (!called || (!place && parent.type !== "VariableDeclarator")) return [];
  const definition = definitionOf(node.callee, file);
  const from = definition && "specifier" in definition ? definition : undefined;
  if (!from && !isAsyncFunction(definition)) return [];
  if (!place && !isHeldAsValue(node, file)) return [];
  return [
    {
      misuse: isReturned ? "return" : "value",
      line: lineOf(file, node),
      place: place ?? "VariableDeclarator > *",
      called,
      path: node.callee.type === "Identifier" ? "callee.name" : "callee.property.name",
      from,
    },
  ];
}

/** A selector for the place of an expression, if a promise makes no sense there. */
function placeOfValue(node: Node): string | undefined {
  const { parent } = node;
  if (!parent) return undefined;
  if (
    ("test" in parent && parent.test === node) ||
    (parent.type === "UnaryExpression" && parent.operator === "!")
  )
    return AS_VALUE;
  if (parent.type === "LogicalExpression")
    return placeOfValue(parent) === AS_VALUE ? `${AS_VALUE}, LogicalExpression > *` : undefined;
  if (parent.type === "VariableDeclarator" && parent.id.type !== "Identifier")
    return "VariableDeclarator[id.type=/Pattern/] > *";
  if (parent.type === "MemberExpression" && parent.object === node)
    return /^(then|catch|finally)$/.test(nameOf(parent) ?? "then")
      ? undefined
      : "MemberExpression[property.name!=/^(then|catch|finally)$/] > .object";
  return undefined;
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

function judge(
  misuse: Call["misuse"],
  mistakes: (Call & { file: string })[],
  { tree, config }: MiningContext,
): Finding {
  const { name, message, stockRule } = misuses[misuse];
  const names = distinct(mistakes.map(({ called }) => called));
  const before = misuses[misuse].before(names[0] ?? "");
  const miss = (filter: string): Finding => ({ before, after: "", filter });
  if (isSet(stockRule, config)) return miss(`the config sets ${stockRule}`);
  if (config.text.includes(message.slice(0, 50))) return miss("the config has this entry already");

  const callees = distinct(mistakes.map(({ path }) => path)).map((path) =>
    attribute(path, ...distinct(mistakes.flatMap((one) => (one.path === path ? one.called : [])))),
  );
  const places = distinct(mistakes.flatMap(({ place }) => place.split(", ")));
  const selectors = [`CallExpression${anyOf(callees)}:matches(${places.join(", ")})`];
  const mayMatch = (file: string): boolean => names.some((called) => tree.text(file).includes(called));
  const strays = selectorRule(tree, { selectors, message, mayMatch }, {}).violations.filter(
    ({ file, line }) => !mistakes.some((one) => one.file === file && one.line === line),
  );
  const exempt = distinct(strays.map(({ file }) => file)).map((path) => ({
    path,
    reason: "a call of that name may be right here",
  }));
  const rule = selectorRule(tree, { selectors, message, mayMatch }, { exempt });
  if (rule.violations.length < Math.max(1, exempt.length))
    return miss("a config entry cannot tell these calls from the rest");
  const summary = `Each of these is declared async: ${names.map((one) => `\`${one}\``).join(", ")}.`;
  return {
    ...rule,
    keys: [`unawaited:${misuse}`],
    names: [name],
    before,
    after: "",
    evidence: evidenceOf(summary, 0, { url: mdn("JavaScript/Reference/Statements/async_function") }),
    showsBugs: true,
    examples: [],
    isMinor: rule.violations.every(({ file }) => tree.toolingAt(file)),
    score: misuse === "value" ? 28 : 24,
  };
}

const anyOf = (selectors: string[]): string =>
  selectors.length > 1 ? `:matches(${selectors.join(", ")})` : selectors.join();
