import type { TSESTree } from "@typescript-eslint/utils";
import { analyze, type ScopeManager } from "eslint-scope";
import { parseSync, visitorKeys } from "oxc-parser";
import type { Context, Node } from "../rule/helpers.ts";

export const sourceExtension = /\.[cm]?[jt]sx?$/;
export const isTypeScript = (file: string): boolean => /\.[cm]?tsx?$/.test(file);

export interface ParsedFile {
  path: string;
  text: string;
  program: TSESTree.Program;
  comments: { value: string; start: number; end: number }[];
  nodes(type?: string): Node[];
  /** As much of ESLint's rule context as matching needs. Scopes are analysed on first use. */
  context: Context;
}

/** Undefined when the text is not JavaScript or TypeScript that can be parsed. */
export function parseFile(path: string, text: string): ParsedFile | undefined {
  const lang = isTypeScript(path) ? (path.endsWith("x") ? "tsx" : "ts") : "jsx";
  const result = parseSync(path, text, { lang, sourceType: "unambiguous", preserveParens: false });
  const program = result.program as unknown as TSESTree.Program;
  if (result.errors.length > 0 && program.body.length === 0) return undefined;

  let all: Node[] | undefined;
  let scopes: ScopeManager | undefined;
  const byType = new Map<string, Node[]>();
  const nodes = (type?: string): Node[] => {
    all ??= link(program);
    if (type === undefined) return all;
    if (!byType.has(type))
      byType.set(
        type,
        all.filter((node) => node.type === type),
      );
    return byType.get(type) ?? [];
  };
  const getScope = (node: Node): unknown => {
    nodes();
    scopes ??= analyze(program as never, {
      sourceType: "module",
      ecmaVersion: 2022,
      childVisitorKeys: visitorKeys,
    });
    for (let holder: Node | undefined = node; holder; holder = holder.parent) {
      const scope = scopes.acquire(holder as never, true);
      if (scope) return scope;
    }
    return undefined;
  };
  const sourceCode = { getScope, getText: (node: Node) => text.slice(startOf(node), endOf(node)) };
  const context = { filename: `/${path}`, sourceCode } as unknown as Context;
  return { path, text, program, comments: result.comments, nodes, context };
}

export const startOf = (node: Node): number => (node as unknown as { start: number }).start;
export const endOf = (node: Node): number => (node as unknown as { end: number }).end;

export function childKeys(node: Node): readonly string[] {
  return visitorKeys[node.type] ?? [];
}

export function childAt(node: Node, key: string): Node | (Node | null)[] | null | undefined {
  return (node as unknown as Record<string, Node | null>)[key];
}

/** A node and all below it, parents first, each given the `parent` and `range` that ESLint would give it. */
export function link(root: Node): Node[] {
  const nodes = [root];
  for (const node of nodes) {
    node.range = [startOf(node), endOf(node)];
    for (const key of childKeys(node)) {
      const value = childAt(node, key);
      if (!value) continue;
      for (const child of Array.isArray(value) ? value : [value]) {
        if (!child) continue;
        child.parent = node;
        nodes.push(child);
      }
    }
  }
  return nodes;
}

/** Code less what a formatter may change, for telling whether two pieces say the same. */
export function squeeze(code: string): string {
  return code.replace(/[\s;]+|,(?=\s*[)\]}])/g, "").replaceAll("'", '"');
}

export function wordsOf(code: string): string[] {
  return code.match(/[\p{ID_Start}_$][\p{ID_Continue}$]*/gu) ?? [];
}
