import type { TSESTree } from "@typescript-eslint/utils";
import { link } from "../../miner/syntax/nodes.ts";
import { lineOf, parseFile } from "../../miner/syntax/parse.ts";
import { isLabel, scopeAt } from "../../miner/syntax/scopes.ts";

type Node = TSESTree.Node;

/** They give the same object on every render. */
const stableHook = /^use(Ref|Id|EffectEvent|Navigate|(App)?Dispatch|QueryClient)$/;
/** What else a router holds, such as its query, changes. */
const routerMethod = /^(push|replace|back|refresh|prefetch)$/;
/** The second of the two values that they give is always the same. */
const hookWithSetter = /^use(State|Reducer|Transition|ActionState)$/;
/** What they give follows from their arguments alone. */
const cachingHook = /^use(Callback|Memo)$/;

/**
 * By the line of each React dependency list, the props and states that its hook reads and it lacks. ESLint asks for
 * every function and constant of the component, also where the list has all that those are made from.
 */
export function unlistedValues(file: string, text: string): Map<number, string[]> {
  const byLine = new Map<number, string[]>();
  const parsed = parseFile(file, text);
  if (!parsed) return byLine;
  for (const call of parsed.nodes("CallExpression") as TSESTree.CallExpression[]) {
    const [list, callback] = call.arguments.toReversed();
    if (!hookNameOf(call) || !callback || list?.type !== "ArrayExpression") continue;
    const line = lineOf(parsed, list);
    const names = unlistedIn(callback, new Set(list.elements.map(pathOf)), new Set());
    byLine.set(line, [...new Set([...(byLine.get(line) ?? []), ...names])]);
  }
  return byLine;
}

/** What code reads itself, or through the component's other declarations. */
function unlistedIn(code: Node, listed: ReadonlySet<string>, seen: Set<Node>): string[] {
  if (seen.has(code)) return [];
  seen.add(code);
  return link(code).flatMap((node) => {
    if ((node.type !== "Identifier" && node.type !== "JSXIdentifier") || isLabel(node) || isMarkup(node))
      return [];
    let scope = scopeAt(node);
    while (scope && !scope.set.has(node.name)) scope = scope.upper;
    const variable = scope?.set.get(node.name);
    const [definition] = variable?.defs ?? [];
    if (!definition || !scope?.upper || isWithin(definition.name, code) || isListed(node, listed)) return [];

    const { node: declaration, name, parent } = definition;
    if (definition.type === "Parameter") return node.name;
    if (declaration.type !== "VariableDeclarator") return unlistedIn(declaration, listed, seen);
    const { id, init } = declaration;
    if (!init || (parent as TSESTree.VariableDeclaration).kind !== "const") return node.name;
    const isSetter = id.type === "ArrayPattern" && id.elements[1] === name;
    if (stableHook.test(hookNameOf(init)) || (isSetter && hookWithSetter.test(hookNameOf(init)))) return [];
    if (/^use(Router|History)$/.test(hookNameOf(init)) && routerMethod.test(memberOf(node) ?? node.name))
      return [];
    const mayBeFilled =
      /^(New|Array|Object)Expression$/.test(init.type) &&
      variable?.references.some(({ identifier }) => isChanged(identifier));
    const usesHook = link(init).some((one) => hookNameOf(one) && !cachingHook.test(hookNameOf(one)));
    return usesHook || mayBeFilled ? node.name : unlistedIn(declaration, listed, seen);
  });
}

/** An attribute's name, or a tag such as `label`. */
const isMarkup = (node: TSESTree.Identifier | TSESTree.JSXIdentifier): boolean =>
  node.parent.type === "JSXAttribute" ||
  (/^JSX(Opening|Closing)Element$/.test(node.parent.type) && /^[a-z]/.test(node.name));

const memberOf = ({ parent }: Node): string | undefined =>
  parent?.type === "MemberExpression" && !parent.computed ? parent.property.name : undefined;

function isChanged(name: Node): boolean {
  const holder = name.parent?.parent;
  const isAssigned = holder?.type === "AssignmentExpression" && holder.left === name.parent;
  const isAssignTarget =
    name.parent?.type === "CallExpression" && pathOf(name.parent.callee) === "Object.assign";
  return (
    isAssigned || isAssignTarget || /^(set|add|append|push|unshift|splice|delete)/.test(memberOf(name) ?? "")
  );
}

const isWithin = ({ range: [start] }: Node, { range: [from, to] }: Node): boolean =>
  from <= start && start < to;

/** `user` in the list covers `user.id`, and `user.id` does not cover `user`. */
function isListed(node: Node, listed: ReadonlySet<string>): boolean {
  const { parent } = node;
  const goesOn =
    parent?.type === "TSNonNullExpression" || (parent?.type === "MemberExpression" && parent.object === node);
  const path = pathOf(node);
  return path !== "" && (listed.has(path) || (goesOn && isListed(parent, listed)));
}

/** `a.b` for `a?.b`, and empty for anything but a chain of names. */
function pathOf(node: Node | null): string {
  if (node?.type === "Identifier" || node?.type === "JSXIdentifier") return node.name;
  if (node?.type === "ChainExpression" || node?.type === "TSNonNullExpression")
    return pathOf(node.expression);
  if (node?.type !== "MemberExpression" || node.computed) return "";
  const object = pathOf(node.object);
  return object && `${object}.${node.property.name}`;
}

const hookNameOf = (node: Node): string =>
  (node.type === "CallExpression" && /\buse([A-Z]\w*)?$/.exec(pathOf(node.callee))?.[0]) || "";
