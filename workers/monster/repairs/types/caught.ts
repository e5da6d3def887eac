import type TypeScript from "typescript";
import type { Edit } from "../../../text-edits.ts";
import { failsOnlyWithErrors } from "../../proof/facts/thrown-values.ts";
import { isAny } from "../../types/holds-any.ts";
import type { TypedFile } from "../../types/typed-file.ts";
import { layoutAt } from "../layout.ts";
import type { Proposal } from "../repair.ts";
import { referencesTo } from "./references.ts";
import { replace, retype } from "./retype.ts";
import { asUnknown } from "./unknown.ts";
import { meansUnknown } from "./uses.ts";

type Node = TypeScript.Node;

/** The uses of a caught `any`, if the code looks at nothing but its `message`. */
export function caughtUses(
  typed: TypedFile,
  { parent: binding }: Node,
): { name: string; reads: Node[]; others: Node[] } | undefined {
  const { ts, checker } = typed;
  if (!isCaught(typed, binding) || !ts.isIdentifier(binding.name)) return undefined;
  const uses = referencesTo(typed, binding.name);
  const reads = uses
    .filter((use) => isAny(typed, checker.getTypeAtLocation(use)))
    .map(({ parent }) => parent)
    .filter((each) => ts.isPropertyAccessExpression(each) && each.name.text === "message");
  const others = uses.filter(({ parent }) => !reads.includes(parent));
  const isChanged = [...reads, ...others].some((use) => isWritten(typed, use));
  return reads.length > 0 && !isChanged && meansUnknown(typed, others)
    ? { name: binding.name.text, reads, others }
    : undefined;
}

/** Whether this declares the value of a `catch` clause, or of a promise's `catch`. */
export function isCaught(
  { ts }: TypedFile,
  node: Node,
): node is TypeScript.VariableDeclaration | TypeScript.ParameterDeclaration {
  if (!ts.isParameter(node)) return ts.isVariableDeclaration(node) && ts.isCatchClause(node.parent);
  const { parent: call } = node.parent;
  return ts.isCallExpression(call) && call.expression.getText().endsWith(".catch");
}

/** Has `catch (error: any)` test for an `Error` before it reads the message, where nothing else can be caught. */
export function withErrorTest(typed: TypedFile, any: Node, flow: readonly Node[]): Proposal[] {
  const { ts, checker, project } = typed;
  const clause = any.parent.parent;
  const caught = caughtUses(typed, any);
  if (!caught || !ts.isCatchClause(clause)) return [];
  const { block, parent: statement } = clause;
  const { name, reads, others } = caught;
  const isStandard = (name: string): boolean =>
    checker
      .resolveName(name, block, ts.SymbolFlags.Value, false)
      ?.declarations?.some((each) => project.program.isSourceFileDefaultLibrary(each.getSourceFile())) ===
    true;
  if (
    block.getText().includes("instanceof") ||
    [...reads, ...others].some((use) => isTested(typed, use)) ||
    !["Error", "String"].every(isStandard) ||
    !failsOnlyWithErrors(typed, statement.tryBlock)
  )
    return [];
  const [only, second] = reads as [Node, ...Node[]];
  const edits = (second ? undefined : inPlace(typed, only, name)) ?? byVariable(typed, block, reads, name);
  return edits ? [{ ...retype(typed, [asUnknown(typed, any), ...edits], flow), checked: true }] : [];
}

const messageOf = (name: string): string => `${name} instanceof Error ? ${name}.message : String(${name})`;

function inPlace({ ts }: TypedFile, read: Node, name: string): Edit[] | undefined {
  const { parent } = read;
  // An empty message must still give way to the fallback.
  if (ts.isBinaryExpression(parent) && parent.left === read && parent.operatorToken.getText() === "||")
    return [replace(read, `(${name} instanceof Error && ${name}.message)`)];
  if (ts.isCallExpression(parent) && parent.expression.getText() === "String")
    return [replace(parent, messageOf(name))];
  const standsAlone =
    ts.isCallOrNewExpression(parent) ||
    [ts.isPropertyAssignment, ts.isVariableDeclaration, ts.isReturnStatement, ts.isTemplateSpan].some((is) =>
      is(parent),
    );
  return standsAlone ? [replace(read, messageOf(name))] : undefined;
}

function byVariable(
  { ts, source: { text } }: TypedFile,
  block: TypeScript.Block,
  reads: readonly Node[],
  name: string,
): Edit[] | undefined {
  const isTaken = (word: string, node: Node): boolean =>
    ts.isIdentifier(node)
      ? node.text === word && !isKey(ts, node)
      : (node.forEachChild((child) => isTaken(word, child)) ?? false);
  const variable = ["message", "errorMessage"].find((word) => word !== name && !isTaken(word, block));
  const [first] = block.statements;
  const opening = /^\{[ \t]*(?=\r?\n)/.exec(block.getText())?.[0];
  if (!variable || !first || !opening) return undefined;
  const start = block.getStart() + opening.length;
  const end = /;\s*$/m.test(block.getText()) ? ";" : "";
  const line = `${layoutAt(text, first.getStart()).newline}const ${variable} = ${messageOf(name)}${end}`;
  return [
    { range: [start, start], text: line },
    ...reads.map((read) => {
      const { parent } = read;
      const isShorthand = ts.isPropertyAssignment(parent) && parent.name.getText() === variable;
      // A string needs no `?.`.
      if (ts.isPropertyAccessExpression(parent)) return replace(parent, `${variable}.${parent.name.text}`);
      return replace(isShorthand ? parent : read, variable);
    }),
  ];
}

const isKey = (ts: TypedFile["ts"], node: Node): boolean =>
  (ts.isPropertyAccessExpression(node.parent) || ts.isPropertyAssignment(node.parent)) &&
  node.parent.name === node;

function isWritten({ ts }: TypedFile, use: Node): boolean {
  const { parent } = use;
  if (!ts.isBinaryExpression(parent)) return ts.isDeleteExpression(parent);
  const { kind } = parent.operatorToken;
  return parent.left === use && kind >= ts.SyntaxKind.FirstAssignment && kind <= ts.SyntaxKind.LastAssignment;
}

/** Code that already asks what it has caught would be left with two tests. */
function isTested({ ts }: TypedFile, use: Node): boolean {
  const { parent } = use;
  return (
    ts.isTypeOfExpression(parent) ||
    ts.isIfStatement(parent) ||
    (ts.isBinaryExpression(parent) && /^(&&|\?\?)$/.test(parent.operatorToken.getText()))
  );
}
