import { visitorKeys } from "oxc-parser";
import type { Node } from "../rule/helpers.ts";

export const startOf = (node: Node): number => node.range[0];
export const endOf = (node: Node): number => node.range[1];

export function childKeys(node: Node): readonly string[] {
  return visitorKeys[node.type] ?? [];
}

export function childAt(node: Node, key: string): Node | (Node | null)[] | null | undefined {
  return (node as unknown as Record<string, Node | null>)[key];
}

/** A node and all below it, parents first, each given its `parent`. It goes no further than where it `stops`. */
export function link(root: Node, stops?: (node: Node) => boolean): Node[] {
  const nodes = [root];
  const add = (child: Node | null | undefined, parent: Node): void => {
    if (!child) return;
    child.parent = parent;
    nodes.push(child);
  };
  for (const node of nodes) {
    if (stops?.(node)) continue;
    for (const key of childKeys(node)) {
      const value = childAt(node, key);
      if (Array.isArray(value)) for (const child of value) add(child, node);
      else add(value, node);
    }
  }
  return nodes;
}
