import { visitorKeys, type Node } from "oxc-parser";

/** Each child of a node of oxc's tree, with the field that holds it. */
export function childrenOf(node: Node): [field: string, child: Node][] {
  const fields = node as unknown as Record<string, Node | (Node | null)[] | null | undefined>;
  return (visitorKeys[node.type] ?? []).flatMap((field) =>
    [fields[field]].flat().flatMap((child): [string, Node][] => (child ? [[field, child]] : [])),
  );
}

/** Visits parents first. Returning false skips a node's children. */
export function walk(node: Node, visit: (node: Node, field?: string, parent?: Node) => unknown): void {
  const step = (parent: Node): void => {
    for (const [field, child] of childrenOf(parent)) if (visit(child, field, parent) !== false) step(child);
  };
  if (visit(node) !== false) step(node);
}
