import type { TSESLint } from "@typescript-eslint/utils";
import globals from "globals";
import { is, nodesOf, roleOf, type Node, type Source } from "./nodes.ts";

export type Reference = TSESLint.Scope.Reference;

export const languageGlobals = new Set(Object.keys(globals.builtin));

/** Names that mean one thing to every reader, unless a local variable hides them. */
export const platformGlobals = new Set([
  ...languageGlobals,
  ...Object.keys(globals.node),
  ...["window", "document", "self", "location", "localStorage", "alert", "confirm", "prompt"],
]);

export const testGlobals = new Set([...Object.keys({ ...globals.jest, ...globals.mocha }), "vi", "vitest"]);

export function referencesOf(source: Source): Reference[] {
  return source.scopeManager?.scopes.flatMap((scope) => scope.references) ?? [];
}

export function isDeclared({ resolved }: Reference): boolean {
  return (resolved?.defs.length ?? 0) > 0;
}

/** The names that the code uses and does not declare. */
export function freeNames(source: Source): Set<string> {
  const free = referencesOf(source).filter((reference) => !isDeclared(reference));
  return new Set(free.map(({ identifier }) => identifier.name));
}

export function declaredNames(source: Source): Set<string> {
  const variables = source.scopeManager?.scopes.flatMap((scope) => scope.variables) ?? [];
  return new Set(variables.filter(({ defs }) => defs.length > 0).map(({ name }) => name));
}

/** The name that a chain of members and calls starts from: `a` in `a.b().c`. */
export function rootNameOf(node: Node): string {
  if (is(node, "MemberExpression")) return rootNameOf(node.object);
  if (is(node, "CallExpression")) return rootNameOf(node.callee);
  return is(node, "Identifier") ? node.name : "";
}

/** The tags that name a variable. Scope analysis leaves them out, or knows only the opening ones. */
export function tagsNamed(source: Source, name: string): Node[] {
  return nodesOf(source).filter(
    (node) =>
      is(node, "JSXIdentifier") &&
      node.name === name &&
      (roleOf(node) === "object" ||
        (/^[^a-z]/.test(name) && is(node.parent, "JSXOpeningElement", "JSXClosingElement"))),
  );
}
