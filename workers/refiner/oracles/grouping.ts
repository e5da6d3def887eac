import { rangeOf, type AppliedFix, type Trial } from "../runner/trial.ts";
import { rootNameOf, testGlobals } from "../syntax/names.ts";
import {
  applyEdits,
  covers,
  difference,
  insert,
  is,
  isLoose,
  isStatement,
  isValue,
  lineage,
  nodeAround,
  nodesOf,
  overlaps,
  roleOf,
  tokensOf,
  type Node,
  type Range,
  type Source,
} from "../syntax/nodes.ts";
import { eachFix, quote } from "./oracle.ts";

// A fix is text, so it can change how its neighbours parse. Each check names a piece that must stay one node.

export const regroupingFix = eachFix((applied, after, trial) => {
  // These checks know only JavaScript's grammar.
  if (trial.isInTemplate(applied.edit.range)) return undefined;
  return (
    swallowedCode(applied, after) ??
    mergedNeighbour(applied, after, trial) ??
    brokenBody(applied, after) ??
    brokenReplacement(applied, after) ??
    brokenOperand(applied, after, trial)
  );
});

/** The outermost node that spans a range exactly, semicolons and parentheses apart. `empty` if no code is there. */
function nodeSpanning(source: Source, range: Range): Node | "empty" | undefined {
  const touched = source.ast.tokens.filter((token) => overlaps(token.range, range) && token.value !== ";");
  if (touched.length === 0) return "empty";
  if (touched.some((token) => !covers(range, token.range))) return undefined;
  for (let tokens = touched; ; tokens = tokens.slice(1, -1)) {
    const [first, last] = [tokens[0], tokens.at(-1)];
    if (!first || !last) return undefined;
    const spans = (node: Node): boolean => {
      const own = source.getTokens(node, (token) => token.value !== ";");
      return own[0] === first && own.at(-1) === last && !is(node, "Program");
    };
    const node = lineage(nodeAround(source, [first.range[0], last.range[1]])).findLast(spans);
    if (node) return node;
    if (first.value !== "(" || last.value !== ")") return undefined;
  }
}

const stretched = ({ range }: Node, { before, output }: AppliedFix): Range => [
  range[0],
  range[1] + output.length - before.text.length,
];

const textAt = (source: Source, [start, end]: Range): string => quote(source.text.slice(start, end));

function swallowedCode({ before }: AppliedFix, after: Source): string | undefined {
  const lineComments = (source: Source): string[] =>
    source.getAllComments().flatMap(({ type, value }) => (type === "Line" ? [value.trim()] : []));
  const old = lineComments(before);
  const grown = lineComments(after).find(
    (comment) =>
      !old.includes(comment) &&
      old.some(
        (start) => start && comment.startsWith(start) && /^\s*[^\s/]/.test(comment.slice(start.length)),
      ),
  );
  return grown && `moves code into the comment ${quote(`// ${grown}`)}`;
}

const standsAlone = (node: Node): boolean => isStatement(node) || is(node.parent, "ClassBody");

/** The statements or class members on either side of the fix. */
function mergedNeighbour(
  { before, edit, output }: AppliedFix,
  after: Source,
  trial: Trial,
): string | undefined {
  const untouched = nodesOf(before).filter(
    (node) => !overlaps(node.range, edit.range) && !covers(node.range, edit.range) && standsAlone(node),
  );
  const previous = untouched.findLast(({ range }) => range[1] <= edit.range[0]);
  const next = untouched.find(({ range }) => range[0] >= edit.range[1]);
  for (const node of [previous ?? [], next ?? []].flat()) {
    const shift = node === next ? output.length - before.text.length : 0;
    const range: Range = [node.range[0] + shift, node.range[1] + shift];
    const now = nodeSpanning(after, range);
    if (now === "empty" || (now && (standsAlone(now) || is(now.parent, "ExportNamedDeclaration")))) continue;
    // Where no semicolon could stand between the two, the fix joins them on purpose.
    const apart = applyEdits(output, [insert(range[node === next ? 0 : 1], ";")]);
    if (trial.on(apart).source) return `merges its output with ${textAt(before, node.range)}`;
  }
  return undefined;
}

/** The `if` or loop whose braceless body holds the fix. */
function brokenBody(applied: AppliedFix, after: Source): string | undefined {
  const { before, edit, output } = applied;
  const body = lineage(nodeAround(before, difference(before.text, output).range)).find(isStatement);
  const owner = body?.parent;
  const isBraceless = body && !is(body, "BlockStatement") && /^(consequent|body)$/.test(roleOf(body));
  if (!isBraceless || !owner || !/^(If|For|ForIn|ForOf|While)Statement$/.test(owner.type)) return undefined;
  if (!covers(body.range, edit.range) || nodeSpanning(after, stretched(owner, applied))) return undefined;
  return `changes which code belongs to ${textAt(before, [owner.range[0], body.range[0]])}`;
}

/** What stands in place of an expression must be one operand of the expression around it. */
function brokenReplacement(applied: AppliedFix, after: Source): string | undefined {
  const { before, edit, report } = applied;
  // Half of `?.` can be removed with the result still right.
  if (before.text.startsWith("?.", edit.range[0] - 1)) return undefined;
  const reported = rangeOf(before, report);
  const whole: Range = [Math.min(reported[0], edit.range[0]), Math.max(reported[1], edit.range[1])];
  const around = lineage(nodeAround(before, whole));
  // A word put before a callee, such as `new` or `await`, is meant for the call.
  const node = around.find(
    (each) => isStatement(each) || (isValue(each) && !isPartOfChain(each, edit.range)),
  );
  if (!node?.parent || isStatement(node) || is(node.parent, "ExpressionStatement")) return undefined;

  const range = stretched(node, applied);
  const now = nodeSpanning(after, range);
  if (now === "empty") return undefined;
  if (!now) {
    const holder = nodeAround(after, range);
    const becameList = /^(arguments|elements)$/.test(roleOf(node)) && holder.type === node.parent.type;
    const addsStatements = is(holder, "Program", "BlockStatement");
    if (
      becameList ||
      addsStatements ||
      awaitsWholeChain(applied, after, node) ||
      regroupsHarmlessly(after, range)
    )
      return undefined;
    return `writes ${textAt(after, range)} without parentheses, so it groups differently in ${textAt(after, holder.range)}`;
  }
  const lostItsKeyword =
    is(node.parent, "ReturnStatement", "YieldExpression") && now.parent?.type !== node.parent.type;
  return lostItsKeyword ? "puts a line break after the keyword, which ends the statement there" : undefined;
}

/** An `await` that moves to the front of a chain, or is put before an assertion, is meant for the whole chain. */
function awaitsWholeChain({ before }: AppliedFix, after: Source, node: Node): boolean {
  const awaits = (source: Source): number => tokensOf(source).filter((token) => token === "await").length;
  const startsWithAwait = (source: Source): boolean => source.text.startsWith("await ", node.range[0]);
  const isAssertion = testGlobals.has(rootNameOf(node));
  return (
    startsWithAwait(after) && !startsWithAwait(before) && (isAssertion || awaits(after) === awaits(before))
  );
}

function isPartOfChain(node: Node, edited: Range): boolean {
  const role = roleOf(node);
  return edited[0] === edited[1]
    ? role === "callee"
    : role === "callee" && is(node, "Identifier", "MemberExpression");
}

const isBoolean = (node: Node): boolean =>
  is(node, "LogicalExpression")
    ? isBoolean(node.left) && isBoolean(node.right)
    : is(node, "UnaryExpression", "BinaryExpression") && /^([!=<>]=*|in|instanceof)$/.test(node.operator);

const isCondition = (node: Node): boolean =>
  roleOf(node) === "test" ||
  is(node.parent, "ExpressionStatement") ||
  (is(node.parent, "UnaryExpression") && node.parent.operator === "!") ||
  (is(node.parent, "CallExpression") && rootNameOf(node.parent) === "Boolean") ||
  (is(node.parent, "LogicalExpression") && node.parent.operator !== "??" && isCondition(node.parent));

/** `!!a && b` can stand for `!!(a && b)` where only its truth counts, or `b` is a boolean, which types may show. */
function movesCastInwards(after: Source, range: Range, { linter, example }: Trial): boolean {
  const holder = nodeAround(after, range);
  if (!is(holder, "LogicalExpression") || holder.operator === "??" || !after.text.endsWith("!!", range[0]))
    return false;
  // Only the first operand of a longer `&&` was meant.
  const goesOn = [holder, holder.parent].every(
    (each) => is(each, "LogicalExpression") && each.operator === "&&",
  );
  return goesOn || isBoolean(holder) || isCondition(holder) || linter.subject.hasTypes(example);
}

/** An operand that the fix copies word for word must still be one expression. */
function brokenOperand({ before, edit }: AppliedFix, after: Source, trial: Trial): string | undefined {
  const reach = nodeAround(before, edit.range).range;
  for (const node of nodesOf(before)) {
    if (!isLoose(node) || is(node, "UnaryExpression", "UpdateExpression") || !covers(reach, node.range))
      continue;
    if (covers(node.range, edit.range)) continue;
    const text = before.getText(node);
    const start = after.text.indexOf(text);
    if (start < 0 || before.text.indexOf(text) !== before.text.lastIndexOf(text)) continue;
    // Its first name has become a member, or part of a longer name.
    if (/[\w$.]/.test(after.text[start - 1] ?? "")) continue;
    const range: Range = [start, start + text.length];
    if (
      nodeSpanning(after, range) ||
      regroupsHarmlessly(after, range) ||
      movesCastInwards(after, range, trial)
    )
      continue;
    const holder = nodeAround(after, range);
    if (is(holder, "Literal", "TemplateElement") || !isValue(holder)) continue;
    return `copies ${quote(text)} without parentheses, so it groups differently in ${textAt(after, holder.range)}`;
  }
  return undefined;
}

/** `a && (b && c)` is `a && b && c`. */
function regroupsHarmlessly(source: Source, range: Range): boolean {
  const holder = nodeAround(source, range);
  if (!is(holder, "LogicalExpression")) return false;
  const operands = (node: Node): Node[] =>
    is(node, "LogicalExpression") && node.operator === holder.operator
      ? [...operands(node.left), ...operands(node.right)]
      : [node];
  return operands(holder).every((operand) => covers(range, operand.range) || !overlaps(range, operand.range));
}
