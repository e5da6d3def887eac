import {
  applyEdits,
  covers,
  difference,
  is,
  isStatement,
  isString,
  isValue,
  lineage,
  nodeAround,
  nodesOf,
  replace,
  roleOf,
  width,
  type Edit,
  type Node,
  type Range,
  type Source,
} from "../syntax/nodes.ts";

export interface Pair {
  code: string;
  control?: string;
}

/** Where the fault is in the smaller code, or undefined if it has gone. */
export type StillFails = (smaller: Pair) => { line: number; column: number } | undefined;

const MOST_TRIES = 60;
/** A short expression says more about the bug than a bare name would. */
const SHORT_ENOUGH = 30;

/** Makes code smaller for as long as it keeps its fault. A control loses the same text, so the two stay alike. */
export function shrink(
  parse: (code: string) => Source | undefined,
  start: Pair,
  stillFails: StillFails,
  hasTime: () => boolean,
): Pair {
  let best = start;
  let place = stillFails(start);
  const tried = new Set<string>();
  for (let source = parse(best.code); source && place; source = parse(best.code)) {
    const offset = Math.min(
      (source.lineStartIndices[place.line - 1] ?? 0) + place.column - 1,
      best.code.length,
    );
    place = undefined;
    for (const edits of reductions(source, [offset, offset + 1], best.control === undefined)) {
      const smaller = reduce(best, edits);
      if (!smaller || smaller.code.length >= best.code.length || tried.has(smaller.code)) continue;
      if (tried.size >= MOST_TRIES || !hasTime()) return best;
      tried.add(smaller.code);
      place = stillFails(smaller);
      if (place) {
        best = smaller;
        break;
      }
    }
  }
  return best;
}

function reduce({ code, control }: Pair, edits: Edit[]): Pair | undefined {
  const tidy = (text: string): string => text.replace(/\n\s*\n/g, "\n").trim();
  if (control === undefined) return { code: tidy(applyEdits(code, edits)) };
  const differing = difference(code, control).range;
  const shift = control.length - code.length;
  const mirrored = edits.flatMap(({ range, text }): Edit[] => {
    if (range[1] <= differing[0]) return [{ range, text }];
    if (range[0] >= differing[1]) return [{ range: [range[0] + shift, range[1] + shift], text }];
    const removed = code.slice(...range);
    const isUnique = [code, control].every((each) => each.split(removed).length === 2);
    const start = control.indexOf(removed);
    return isUnique ? [{ range: [start, start + removed.length], text }] : [];
  });
  if (mirrored.length < edits.length) return undefined;
  return { code: tidy(applyEdits(code, edits)), control: tidy(applyEdits(control, mirrored)) };
}

const remove = (range: Range): Edit => ({ range, text: "" });

/** Biggest gains first. Expressions are left alone where a control must stay equivalent. */
function* reductions(source: Source, focus: Range, mayRewrite: boolean): Iterable<Edit[]> {
  const end = source.text.length;
  const around = lineage(nodeAround(source, focus));
  const importsEnd = source.ast.body.findLast(
    (node) => is(node, "ImportDeclaration") && node.range[1] <= focus[0],
  )?.range[1];
  for (const { range } of around.filter(isStatement)) {
    yield [remove([0, range[0]]), remove([range[1], end])];
    if (importsEnd) yield [{ range: [importsEnd, range[0]], text: "\n" }, remove([range[1], end])];
  }

  const nodes = nodesOf(source).toSorted((a, b) => width(b) - width(a));
  const unrelated = nodes.filter(
    (node) => !covers(node.range, focus) && (isStatement(node) || isListed(node)),
  );
  for (const holder of around.toReversed()) {
    const siblings = unrelated
      .filter((node) => node.parent === holder && isStatement(node))
      .sort((a, b) => a.range[0] - b.range[0]);
    for (const run of [
      siblings.filter(({ range }) => range[0] > focus[0]),
      siblings.filter(({ range }) => range[0] < focus[0]),
    ]) {
      if (run.length > 1) yield run.map(({ range }) => remove(range));
    }
  }
  for (const node of unrelated) {
    // Without its arguments, a call is seldom one that anybody would write.
    if (!/^(arguments|params|elements)$/.test(roleOf(node)) || (mayRewrite && width(node) > SHORT_ENOUGH * 2))
      yield [remove(withSeparator(source, node))];
  }
  for (const comment of source.getAllComments()) yield [remove(comment.range)];
  if (!mayRewrite) return;

  for (const [index, inner] of around.entries()) {
    const outer = around
      .slice(index + 1)
      .find(isStatement(inner) ? isStatement : (node) => isValue(node) || isStatement(node));
    // A callback without its call, or a body in place of its function, is not what anybody would write.
    if (!outer || roleOf(outer) === "callee" || [inner, outer].some(isCallback)) continue;
    if (isStatement(inner) || isValue(inner)) yield [replace(outer, source.getText(inner))];
  }
  for (const node of nodes) {
    if (
      isValue(node) &&
      !is(node, "Identifier", "Literal") &&
      !covers(node.range, focus) &&
      width(node) > SHORT_ENOUGH
    )
      yield [replace(node, "a")];
  }
  for (const node of nodes)
    if (is(node, "TemplateElement") || isString(node)) yield* shorterTexts(source, node);
}

/** A long text without each half of its words, then each quarter, and so on. */
function* shorterTexts(source: Source, node: Node): Iterable<Edit[]> {
  if (width(node) <= SHORT_ENOUGH) return;
  const start = node.range[0] + 1;
  const end = node.range[1] - (source.text.endsWith("${", node.range[1]) ? 2 : 1);
  const starts = [...source.text.slice(start, end).matchAll(/(?<=\s|^)\S/g)].map(
    ({ index }) => start + index,
  );
  for (let size = starts.length >> 1; size > 0; size >>= 1)
    for (let first = 0; first < starts.length; first += size)
      yield [remove([starts[first] ?? start, starts[first + size] ?? end])];
}

const isCallback = (node: Node): boolean => is(node, "FunctionExpression", "ArrowFunctionExpression");

const listRoles = /^(arguments|params|elements|properties|specifiers|declarations|attributes|cases|members)$/;
const isListed = (node: Node): boolean => listRoles.test(roleOf(node)) || is(node.parent, "ClassBody");

function withSeparator(source: Source, node: Node): Range {
  const [before, after] = [source.getTokenBefore(node), source.getTokenAfter(node)];
  if (after?.value === ",")
    return [
      node.range[0],
      source.getTokenAfter(after, { includeComments: true })?.range[0] ?? after.range[1],
    ];
  if (before?.value === ",") return [before.range[0], node.range[1]];
  return [node.range[0] - Number(source.text[node.range[0] - 1] === " "), node.range[1]];
}
