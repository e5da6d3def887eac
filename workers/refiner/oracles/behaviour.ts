import { moduleRunnerTransformSync, transformSync } from "oxc-transform";
import type { AppliedFix, Trial } from "../runner/trial.ts";
import { isDeclared, languageGlobals, referencesOf, rootNameOf } from "../syntax/names.ts";
import { is, nodesOf, roleOf, tokensOf, type Node, type Source } from "../syntax/nodes.ts";
import { faultInFix, quote, type Oracle } from "./oracle.ts";
import { observe, type Behaviour } from "./sandbox.ts";

/** Values for the names that a snippet leaves free. The nth name gets the nth value. */
interface Inputs {
  values: string[];
  /** Whether an object before `?.` is missing. */
  absent?: boolean;
}

const inputSets: Inputs[] = [
  { values: ["2", "3", "5"] },
  { values: ["70", "40", "10"], absent: true },
  { values: ['"a"', '"b"', '"c"'] },
  { values: ["[3, 1, 2]", "[4, [5]]", "[6]"] },
];

/**
 * Runs the code before and after its autofix. Many fixes change behaviour on purpose, and invented values
 * may not suit the code, so a difference counts only with values for which the control's fix makes none.
 */
export const behaviourChange: Oracle = (trial, control) => {
  const applied = trial.autofix;
  if (!applied || (control && !control.autofix)) return undefined;
  // A fix that adds or removes `await` is there to change what runs when.
  if (awaitsIn(applied.output) !== awaitsIn(applied.before.text)) return undefined;
  for (const inputs of inputSets) {
    if (control && !keepsBehaviour(control, inputs)) continue;
    const run = compare(applied, inputs);
    if (!run || run.same) continue;
    const given = run.given.length > 0 ? `with ${quote(run.given.join(", "))} ` : "";
    const differs = run.before.result === run.after.result ? callsOf : ({ result }: Behaviour) => result;
    return faultInFix(
      applied,
      `changes behaviour: ${given}the code ${differs(run.before)}, and afterwards it ${differs(run.after)}`,
    );
  }
  return undefined;
};

const awaitsIn = (code: string): number => code.split(/\bawait\b/).length;

const callsOf = ({ calls }: Behaviour): string =>
  calls.length > 0 ? `runs ${quote(calls.join("; "))}` : "calls nothing";

const calibrations = new WeakMap<Trial, Map<Inputs, boolean>>();

function keepsBehaviour(control: Trial, inputs: Inputs): boolean {
  const known = calibrations.get(control) ?? new Map<Inputs, boolean>();
  calibrations.set(control, known);
  const applied = control.autofix;
  if (!known.has(inputs)) known.set(inputs, Boolean(applied && compare(applied, inputs)?.same));
  return known.get(inputs) ?? false;
}

interface Comparison {
  given: string[];
  before: Behaviour;
  after: Behaviour;
  same: boolean;
}

function compare({ before: source, after: outcome }: AppliedFix, inputs: Inputs): Comparison | undefined {
  if (outcome.state !== "linted") return undefined;
  const usesBigInts = nodesOf(source).some((node) => "bigint" in node);
  const values = inputs.values.map((value) => (usesBigInts && /^\d+$/.test(value) ? `${value}n` : value));
  const given = inventValues([source, outcome.source], { ...inputs, values });
  const watched = topLevelNames(source).filter((name) => topLevelNames(outcome.source).includes(name));
  const run = (each: Source): Behaviour | undefined => {
    const code = `${plainScript(each)}${watched.length > 0 ? `\n;({ ${watched.join(", ")} })` : ""}`;
    const completion =
      watched.length === 0 && is(source.ast.body.at(-1), "ExpressionStatement", "ReturnStatement");
    const declarations = given.map((declaration) => `var ${declaration};`).join("");
    return observe(
      `${declarations} ${completion || watched.length > 0 ? "return" : ""} eval(${JSON.stringify(code)})`,
      values[0] ?? "0",
    );
  };
  const before = run(source);
  const after = before && !/throws/.test(before.result) ? run(outcome.source) : undefined;
  if (!before || !after) return undefined;
  // A stub cannot tell whether the member or module that a fix turns to does the same.
  if (after.names.some((name) => outcome.source.text.includes(name) && !source.text.includes(name)))
    return undefined;
  // Nor does the value that a stub gives have the members of the real one.
  if (
    before.calls.some((call) => !call.startsWith("track(")) &&
    readsNewMemberOfResult(source, outcome.source)
  )
    return undefined;
  const same =
    before.result === after.result &&
    (onlyReorders(source, outcome.source) || before.calls.join() === after.calls.join());
  return { given: given.filter((declaration) => !declaration.includes("stub(")), before, after, same };
}

/** A rule that sorts is meant to change what runs first. */
const onlyReorders = (before: Source, after: Source): boolean =>
  tokensOf(before).sort().join() === tokensOf(after).sort().join();

const readsNewMemberOfResult = (before: Source, after: Source): boolean =>
  nodesOf(after).some(
    (node) =>
      is(node, "MemberExpression") &&
      is(node.object, "CallExpression") &&
      rootNameOf(node.object) !== "track" &&
      !before.text.includes(after.getText(node.property)),
  );

function topLevelNames(source: Source): string[] {
  const outermost = source.scopeManager?.scopes.filter(({ block }) => is(block, "Program")) ?? [];
  const variables = outermost.flatMap((scope) => scope.variables);
  // A literal that is only given a name is judged where it is read, since a fix may rightly edit it for that use.
  const namesLiteral = ({ defs: [first], references }: (typeof variables)[number]): boolean =>
    is(first?.node, "VariableDeclarator") &&
    is(first.node.init, "Literal") &&
    references.length > 1 &&
    references.every((each) => each.init || each.isReadOnly());
  return variables
    .filter((each) => /^(Variable|FunctionName)$/.test(each.defs[0]?.type ?? "") && !namesLiteral(each))
    .map(({ name }) => name);
}

/** `name = value` for each free name, chosen by how the code uses it. */
function inventValues(sources: Source[], { values, absent }: Inputs): string[] {
  const invented = new Map<string, string>();
  const free = sources.flatMap(referencesOf).filter((reference) => !isDeclared(reference));
  let plain = 0;
  for (const name of new Set(free.map(({ identifier }) => identifier.name))) {
    if (languageGlobals.has(name) || name === "arguments") continue;
    const uses = free
      .filter(({ identifier }) => identifier.name === name)
      .map(({ identifier }) => identifier);
    const isMissing =
      absent &&
      uses.some((use) => roleOf(use) === "object" && "optional" in use.parent && use.parent.optional);
    const byUse = uses.map((use) => valueForUse(name, use)).find(Boolean);
    invented.set(name, isMissing ? "undefined" : (byUse ?? values[plain++ % values.length] ?? "0"));
  }
  for (const name of ["require", "exports", "jsx"]) invented.set(name, `stub("${name}")`);
  return [...invented].map(([name, value]) => `${name} = ${value}`);
}

function valueForUse(name: string, use: Node): string | undefined {
  const { parent } = use;
  const isTracked =
    is(parent, "CallExpression") && is(parent.callee, "Identifier") && parent.callee.name === "track";
  if (isTracked && parent.callee !== use) return valueForUse(name, parent);
  if (is(parent, "SpreadElement", "ForOfStatement")) return "[3, 1, 2]";
  if (is(parent, "MemberExpression") && parent.object === use) {
    const key = is(parent.property, "Identifier") && !parent.computed ? parent.property.name : "length";
    if (Object.hasOwn(Array.prototype, key)) return "[3, 1, 2]";
    if (Object.hasOwn(String.prototype, key)) return '"a b c"';
  }
  return /^(callee|object|tag|superClass)$/.test(roleOf(use)) ? `stub("${name}")` : undefined;
}

/** What Oxc's compiled modules expect to find, in terms of the sandbox's `require`. */
const MODULE_NAMES = `"use strict";
var __vite_ssr_exports__ = {}, __vite_ssr_exportAll__ = () => {};
var __vite_ssr_import__ = (source) => require(source), __vite_ssr_dynamic_import__ = async (source) => require(source);`;

/** The sandbox runs scripts, so types and module syntax are compiled away. */
function plainScript(source: Source): string {
  if (!nodesOf(source).some(({ type }) => /^(TS|JSX|Import|Export)/.test(type))) return source.text;
  const hasJsx = nodesOf(source).some(({ type }) => type.startsWith("JSX"));
  const untyped = transformSync(hasJsx ? "snippet.tsx" : "snippet.ts", source.text, {
    jsx: {
      runtime: "classic",
      pragma: "jsx",
      pragmaFrag: "jsx.Fragment",
      pure: false,
      throwIfNamespace: false,
    },
  });
  if (untyped.errors.length > 0) return source.text;
  // A stub needs no waiting, and a script cannot wait.
  const body = moduleRunnerTransformSync("snippet.js", untyped.code).code.replaceAll(
    "await __vite_ssr_import__(",
    "__vite_ssr_import__(",
  );
  // The `exports` stub logs what is copied to it. A declaration leaves the snippet's last value as the result.
  return `${MODULE_NAMES}\n${body}\nvar __exported = Object.assign(exports, __vite_ssr_exports__);`;
}
