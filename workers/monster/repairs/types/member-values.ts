import type TypeScript from "typescript";
import { isAny } from "../../types/holds-any.ts";
import type { TypedFile } from "../../types/typed-file.ts";
import { valuesGivenTo, valuesPushedTo, type Given } from "./given-values.ts";
import { annotationOf } from "./holders.ts";

type Node = TypeScript.Node;

/**
 * The values of a type's member, if all of them are written out in the code. Data also arrives through casts and
 * parsed text, but props and functions do not. `valuesOf` gives the values of the declaration around an inline type.
 */
export function memberValues(
  typed: TypedFile,
  member: TypeScript.PropertySignature,
  valuesOf: (holder: Node) => Given[] | undefined,
): Given[] | undefined {
  const { ts } = typed;
  const written = valuesGivenTo(typed, member);
  const isNoData = ({ node: { parent }, type }: Given): boolean =>
    ts.isJsxExpression(parent) || ts.isJsxAttribute(parent) || type.getCallSignatures().length > 0;
  if (!written || written.every(isNoData)) return written;
  if (!ts.isTypeLiteralNode(member.parent)) return undefined;

  const { parent: holder } = annotationOf(typed, member.parent);
  const pushed = ts.isVariableDeclaration(holder) ? valuesPushedTo(typed, holder.name) : [];
  const isLiteral = (node: Node): boolean =>
    ts.isArrayLiteralExpression(node)
      ? node.elements.every(isLiteral)
      : node.kind === ts.SyntaxKind.NullKeyword ||
        (ts.isObjectLiteralExpression(node) && !node.properties.some(ts.isSpreadAssignment));
  const wholes = ts.isPropertySignature(holder) ? undefined : valuesOf(holder);
  const isWrittenOut = wholes && [...wholes, ...pushed].every(({ node }) => isLiteral(node));
  return isWrittenOut && !written.some(({ type }) => isAny(typed, type)) ? written : undefined;
}
