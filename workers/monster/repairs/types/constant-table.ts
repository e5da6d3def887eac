import type TypeScript from "typescript";
import type { Edit } from "../../../text-edits.ts";
import type { TypedFile } from "../../types/typed-file.ts";
import type { Proposal } from "../repair.ts";
import { reachOf } from "./flow.ts";
import { deletionOf } from "./needless-cast.ts";
import { referencesTo } from "./references.ts";
import { retype } from "./retype.ts";

type Node = TypeScript.Node;

/** For `tabs.map((tab) => setTab(tab.id as any))`: `as const` on the list lets the compiler check what the cast hid. */
export function withConstantTable(
  typed: TypedFile,
  cast: TypeScript.AssertionExpression,
  flow: readonly Node[],
): Proposal[] {
  const { ts, checker } = typed;
  const { expression } = cast;
  if (!(checker.getTypeAtLocation(expression).flags & ts.TypeFlags.String)) return [];
  const element = ts.isPropertyAccessExpression(expression) ? expression.expression : expression;
  const declared = checker.getSymbolAtLocation(element)?.valueDeclaration;
  const parameter =
    declared && ts.isBindingElement(declared) ? ts.walkUpBindingElementsAndPatterns(declared) : declared;
  if (!parameter || !ts.isParameter(parameter) || parameter.type) return [];
  const { parent: call } = parameter.parent;
  const callee = ts.isCallExpression(call) ? call.expression : undefined;
  if (!callee || !ts.isPropertyAccessExpression(callee) || callee.name.text !== "map") return [];

  const variable = ts.isIdentifier(callee.expression)
    ? checker.getSymbolAtLocation(callee.expression)?.valueDeclaration
    : undefined;
  const isLocal =
    variable &&
    ts.isVariableDeclaration(variable) &&
    !variable.type &&
    variable.getSourceFile() === typed.source &&
    !(ts.getCombinedModifierFlags(variable) & ts.ModifierFlags.Export);
  const list = isLocal ? variable.initializer : callee.expression;
  if (!list || !ts.isArrayLiteralExpression(list)) return [];
  // A statement that starts with a bracket could join the one before it.
  if (!isLocal && ts.findAncestor(list, ts.isExpressionStatement)?.getStart() === list.getStart()) return [];
  const at = (offset: number, text: string): Edit => ({ range: [offset, offset], text });
  const marks = isLocal
    ? [at(list.end, " as const")]
    : [at(list.getStart(), "("), at(list.end, " as const)")];
  const proposal = retype(typed, [...marks, ...deletionOf(typed, cast)], flow);
  const uses = isLocal ? referencesTo(typed, variable.name) : [];
  return [{ ...proposal, reach: [...(proposal.reach ?? []), ...reachOf(typed, [callee, ...uses])] }];
}
