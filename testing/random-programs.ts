import { Linter } from "eslint";
import type { TSESLint } from "@typescript-eslint/utils";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { laws } from "../workers/monster/proof/laws/all.ts";
import { nodesAt, type LintedFile } from "../workers/monster/proof/linted-file.ts";
import { sameProgramAs } from "../workers/monster/proof/same-program.ts";
import { TrackedFiles } from "../workers/monster/proof/tracked-files.ts";
import { observe } from "../workers/refiner/oracles/sandbox.ts";
import { applyEdits } from "../workers/text-edits.ts";

// Random programs, and mutations of them, to hold the prover's answers against running the code.

/** Spellings that a fixer might swap. Many are not the same. In each group, `$E`, `$S` and `$V` mean the same parts. */
const expressions = [
  ["$E == $F", "$E === $F", "!($E != $F)", "$F == $E"],
  ["$V == null", "($V === null || $V === undefined)", "$V === undefined", "typeof $V === 'undefined'", "!$V"],
  ["($E || $F)", "($E ?? $F)", "($E ? $E : $F)", "(!$E ? $F : $E)"],
  ["($V && $V.p)", "$V?.p", "($V == null ? undefined : $V.p)", "$V.p", "$V['p']"],
  ["('' + $E)", "`${$E}`", "String($E)", "($E + '')", "('x' + $E)", "`x${$E}`"],
  ["!!$E", "Boolean($E)", "($E ? true : false)", "$E"],
  ["+$E", "Number($E)", "($E * 1)", "($E - 0)", "-(-$E)"],
  ["!($E < $F)", "($E >= $F)", "($F <= $E)", "!($F > $E)"],
  ["Math.pow($E, 2)", "(($E) ** 2)", "Math.min($E, 2)", "($E > 2 ? 2 : $E)"],
  [
    "(function () { return $E; })",
    "(() => $E)",
    "(() => { return $E; })",
    "(function named() { return $E; })",
    "((extra) => $E)",
  ],
  [
    "({ p: $E, q: $F })",
    "({ q: $F, p: $E })",
    "({ 'p': $E, ['q']: $F })",
    "({ ...{ p: $E }, q: $F })",
    "Object.assign({}, { p: $E, q: $F })",
  ],
  ["({ m: function () { return $E; } }).m", "({ m() { return $E; } }).m", "({ m: () => $E }).m"],
  ["[$E]", "new Array($E)", "Array.of($E)", "[...[$E]]", "[].concat($E)"],
  ["($V = $V + $E)", "($V += $E)", "($V = $E + $V)", "$V++", "++$V", "($V += 1)"],
  ["log($E)", "(log($E), undefined)", "void log($E)", "(0, log)($E)", "log?.($E)"],
  ["[1].map(function (item, index) { return $E; })", "[1].map((item, index) => $E)", "[1].map((item) => $E)"],
];
const leaves = [
  ["$V"],
  ["$V"],
  ["$V"],
  ["1", "1.0", "0x1", "2"],
  ["'s'", '"s"', "`s`", "'\\s'", "''"],
  ["null", "undefined", "void 0"],
  ["1n", "0"],
  ["h()"],
];
const statements = [
  ["var $V = $E;", "let $V = $E;", "const $V = $E;", "$E;", ""],
  ["let $V = $E;", "const $V = $E;", "var $V = $E;", "let $V;"],
  ["var $V;", "let $V;", "let $V = undefined;", "var $V = undefined;", ""],
  ["const { p: $V, q: spare } = $E;", "const { p: $V } = $E;", "const $V = ($E).p;"],
  ["$V = $E;", "$E;", "$V ||= $E;", ""],
  ["log($E);", "log(($E));", "$E;", "return log($E);"],
  ["log($E);"],
  ["$E;", "", "void ($E);"],
  [
    "if ($E) { $S }",
    "if ($E) { $S } else {}",
    "if (!($E)) {} else { $S }",
    "if (Boolean($E)) { $S }",
    "{ $S }",
  ],
  ["if ($E) { return $F; } else { $S }", "if ($E) { return $F; } $S", "if (!($E)) { $S } else return $F;"],
  ["if ($E) log($F);", "$E && log($F);", "$E ? log($F) : 0;", "$E || log($F);"],
  ["$S $T", "$T $S", "{ $S } $T", "$S; $T"],
  [
    "for (var i = 0; i < 2; i++) { $S later.push(() => i); }",
    "for (let i = 0; i < 2; i++) { $S later.push(() => i); }",
  ],
  [
    "for (const item of [1, 2]) { $S }",
    "for (let item of [1, 2]) { $S }",
    "[1, 2].forEach((item) => { $S });",
  ],
  ["try { $S } catch (error) { $T }", "try { $S } catch { $T }", "{ $S }", "try { $S } finally { $T }"],
  [
    "switch ($E) { case 1: $S break; default: $T }",
    "switch ($E) { case 1: { $S break; } default: $T }",
    "switch ($E) { case 1: $S default: $T }",
  ],
  ["later.push(() => $E);", "{ const now = $E; later.push(() => now); }"],
  ["return $E;", "{ const result = $E; return result; }", "return;", "return undefined;"],
];
const variables = ["a", "b", "x", "y", "z"];
const samples = [
  "0",
  "1",
  "''",
  "'1'",
  "null",
  "undefined",
  "({ p: 1, valueOf: () => 2 })",
  "({ get p() { return log('read'); } })",
];

interface Tree {
  spellings: string[];
  chosen: number;
  parts: Record<string, Tree | string>;
}

/** A function of two arguments, and the same with one spelling changed. */
export function mutatedProgram(seed: number): [before: string, after: string] {
  const random = xoroshiro128plus(seed);
  const below = (count: number): number => uniformInt(random, 0, count - 1);
  const pick = <Item>(items: readonly Item[]): Item => items[below(items.length)] as Item;
  const trees: Tree[] = [];
  const grow = (groups: string[][], depth: number): Tree => {
    const spellings = pick(groups);
    const tree: Tree = {
      spellings,
      chosen: below(2) === 0 ? 0 : below(spellings.length),
      parts: { V: pick(variables) },
    };
    const holes = new Set(spellings.join().match(/(?<=\$)[EFST]/g));
    for (const hole of holes) {
      const simple = depth > 1 ? statements.slice(0, 8) : statements;
      tree.parts[hole] = grow(hole < "S" ? (depth > below(3) ? leaves : expressions) : simple, depth + 1);
    }
    if (spellings.length > 1) trees.push(tree);
    return tree;
  };
  const render = (tree: Tree | string = ""): string =>
    typeof tree === "string"
      ? tree
      : (tree.spellings[tree.chosen] ?? "").replaceAll(/\$([EFSTV])/g, (_, hole) =>
          /[EF]/.test(hole) ? `(${render(tree.parts[hole])})` : render(tree.parts[hole]),
        );

  const body = Array.from({ length: 2 + below(3) }, () => grow(statements, 0));
  const helper = grow(leaves.slice(0, -1), 1);
  const program = (): string =>
    `let x = 3, y, z = 'z';\nexport function f(a, b) {\n${body.map(render).join("\n")}\nfunction h() { return ${render(helper)}; }\n}\n`;
  const before = program();
  const mutated = trees.length > 0 ? pick(trees) : helper;
  mutated.chosen =
    (mutated.chosen + 1 + below(Math.max(1, mutated.spellings.length - 1))) % mutated.spellings.length;
  return [before, program()];
}

/** All that a caller can see for several pairs of arguments. The sandbox must be loaded. */
function behaviourOf(program: string, seed: number, getters: boolean): string {
  const values = getters ? samples : samples.slice(0, -1);
  const pairs = [0, 1, 2, 3].map(
    (index) =>
      `[${values[(seed + index * 3) % values.length]}, ${values[((seed >> 3) + index) % values.length]}]`,
  );
  const body = `"use strict";
    const seen = [], later = [];
    const text = (value, depth = 0) =>
      typeof value === "function" ? [value.name, value.length, "prototype" in value, depth || attempt(value, 1)].join()
      : Object(value) === value ? "{" + Object.keys(value).map((key) => key + text(value[key], 1)) + "}"
      : typeof value + (Object.is(value, -0) ? "-0" : value);
    const attempt = (work, depth) => { try { return text(work(), depth); } catch (error) { return error.name; } };
    const log = (value) => (seen.push(Object(value) === value && Object.getOwnPropertyDescriptor(value, "p")?.get ? "getter" : text(value)), 1);
    const source = Function.prototype.toString;
    Function.prototype.toString = () => "function";
    try {
      for (const pair of [${pairs}]) {
        ${program.replace("export ", "")}
        seen.push(attempt(() => f(...pair)), later.splice(0).map((work) => attempt(work)));
      }
    } finally { Function.prototype.toString = source; }
    return seen.join(" ");`;
  return observe(body, "0")?.result ?? "runs out of steps";
}

export interface Trial {
  /** How many edits were called safe. */
  proven: number;
  /** One of those that behaves differently. */
  disagreement?: { before: string; after: string };
}

export function trySameProgram(seed: number): Trial {
  const [before, after] = mutatedProgram(seed);
  if (before === after || !sameProgramAs("/a.js", before)(after)) return { proven: 0 };
  const agrees = behaviourOf(before, seed, true) === behaviourOf(after, seed, true);
  return { proven: 1, disagreement: agrees ? undefined : { before, after } };
}

const linter = new Linter();

/** Runs every rewrite that any law allows anywhere in a program. The laws assume that no caller passes a getter. */
export function tryLaws(seed: number): Trial {
  const [before] = mutatedProgram(seed);
  const found = linter.verify(before, { rules: { "no-unused-vars": "warn" } });
  if (found.some(({ fatal }) => fatal)) return { proven: 0 };
  const code = linter.getSourceCode();
  const messages = found.map(({ line, column }) => {
    const start = code.getIndexFromLoc({ line, column: column - 1 });
    return {
      rule: "no-unused-vars",
      message: "",
      severity: 1,
      identity: "",
      range: [start, start],
      hidden: false,
      suggestions: [],
    };
  });
  const file = {
    path: "/a.js",
    text: before,
    messages,
    code: code as unknown as TSESLint.SourceCode,
    emitOptions: {},
    tracked: new TrackedFiles("/", []),
  } as unknown as LintedFile;
  const rewritten = nodesAt(file, [0, before.length])
    .flatMap((node) => laws.flatMap((law) => law(node, file, [])))
    .map((edits) => applyEdits(before, edits))
    // The gate refuses what does not parse.
    .filter((after) => linter.verify(after, {}).length === 0);
  const expected = rewritten.length > 0 && behaviourOf(before, seed, false);
  const after = rewritten.find((text) => behaviourOf(text, seed, false) !== expected);
  return { proven: rewritten.length, disagreement: after === undefined ? undefined : { before, after } };
}
