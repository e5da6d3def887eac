import type TypeScript from "typescript";
import type { TypedFile } from "../../types/typed-file.ts";
import { calleeOf } from "./given-values.ts";
import { referencesTo } from "./references.ts";

type Node = TypeScript.Node;

/** The whole written type that a node is part of. A signature's parameters and result each have their own. */
export function annotationOf({ ts }: TypedFile, node: Node): Node {
  while (ts.isTypeNode(node.parent) && !ts.isFunctionLike(node.parent)) node = node.parent;
  return node;
}

/** The names and expressions that get their type from the annotation of this node. */
export function typedBy(typed: TypedFile, holder: Node, seen = new Set<Node>()): Node[] {
  const { ts } = typed;
  if (seen.has(holder)) return [];
  seen.add(holder);
  const around = (node: Node): Node[] => typedBy(typed, annotationOf(typed, node).parent, seen);
  if (ts.isAssertionExpression(holder) || ts.isCallOrNewExpression(holder)) return [holder];
  if (ts.isIndexSignatureDeclaration(holder))
    return ts.isTypeLiteralNode(holder.parent) ? around(holder.parent) : typedBy(typed, holder.parent, seen);
  if (ts.isTypeParameterDeclaration(holder)) {
    const { parent: owner } = holder;
    const parameters = ts.isFunctionLike(owner) ? owner.parameters.map(({ name }) => name) : [];
    return ts.isClassLike(owner) ? [] : [...typedBy(typed, owner, seen), ...parameters];
  }
  if (ts.isFunctionTypeNode(holder)) return around(holder);
  if (ts.isFunctionLike(holder)) return [calleeOf(typed, holder)];
  if (ts.isTypeAliasDeclaration(holder) || ts.isInterfaceDeclaration(holder))
    return referencesTo(typed, holder.name)
      .filter(({ parent }) => ts.isTypeNode(parent))
      .flatMap(around);
  const { name } = holder as TypeScript.NamedDeclaration;
  return name ? [name] : [];
}
