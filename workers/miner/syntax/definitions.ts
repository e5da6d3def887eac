// Follows an expression to what defines it, through constants, `this`, members, `new` and type annotations.
import { ancestorsOf, declarationOf, importOf, nameOf, type Node } from "../rule/helpers.ts";
import type { ParsedFile } from "./parse.ts";

/** An export of another module, and any members after it: `Store.load`. The module itself is `*`. */
export interface Elsewhere {
  specifier: string;
  name: string;
}

/** Ends a cycle such as `const a = b, b = a`. */
const MOST_STEPS = 8;

/** A class stands for its instances too. Undefined where the code does not show it. */
export function definitionOf(
  node: Node | null | undefined,
  file: ParsedFile,
  steps = 0,
): Node | Elsewhere | undefined {
  if (!node || steps > MOST_STEPS) return undefined;
  const follow = (next: Node | null | undefined) => definitionOf(next, file, steps + 1);
  switch (node.type) {
    case "Identifier": {
      const imported = importOf(node, file.context);
      return imported ? { specifier: imported.source, name: imported.name } : follow(valueOf(node, file));
    }
    case "ThisExpression":
      return ownerOfThis(node);
    case "NewExpression":
      return follow(node.callee);
    case "TSTypeAnnotation":
      return node.typeAnnotation.type === "TSTypeReference"
        ? follow(node.typeAnnotation.typeName)
        : undefined;
    case "MemberExpression": {
      const [owner, key] = [follow(node.object), nameOf(node)];
      if (!owner || !key) return undefined;
      return "specifier" in owner
        ? { ...owner, name: memberName(owner.name, key) }
        : follow(membersOf(owner).get(key));
    }
    default:
      return node;
  }
}

export const isAsyncFunction = (node: Node | Elsewhere | undefined): boolean =>
  node !== undefined && "async" in node && node.async && !node.generator;

/** The names under which an export offers async functions: its own, or those of its members. */
export function asyncsIn(name: string, value: Node, file: ParsedFile): string[] {
  file.nodes("Program");
  const definition = definitionOf(value, file);
  if (!definition || "specifier" in definition) return [];
  if (isAsyncFunction(definition)) return [name];
  return [...membersOf(definition)].flatMap(([key, member]) =>
    isAsyncFunction(definitionOf(member, file)) ? memberName(name, key) : [],
  );
}

const memberName = (owner: string, key: string): string => (owner === "*" ? key : `${owner}.${key}`);

function valueOf(node: Node & { name: string }, file: ParsedFile): Node | null | undefined {
  const definition = declarationOf(node.name, node, file.context)?.defs[0];
  if (definition?.type === "Parameter") return definition.name.typeAnnotation;
  if (definition?.type === "Variable")
    return definition.parent.kind === "const" && definition.node.id === definition.name
      ? definition.node.init
      : undefined;
  return definition?.node;
}

function ownerOfThis(node: Node): Node | undefined {
  const member = ancestorsOf(node).find(({ type }) => /^Function|^PropertyDefinition$/.test(type));
  const holder = (member?.type === "PropertyDefinition" ? member : member?.parent)?.parent;
  if (holder?.type === "ClassBody") return holder.parent;
  return holder?.type === "ObjectExpression" ? holder : undefined;
}

/** Each with its value or, failing that, its type. */
function membersOf(owner: Node): Map<string, Node | null | undefined> {
  const members = new Map<string, Node | null | undefined>();
  const isClass = owner.type === "ClassDeclaration" || owner.type === "ClassExpression";
  for (const one of isClass ? owner.body.body : owner.type === "ObjectExpression" ? owner.properties : []) {
    if (!("key" in one) || one.computed || one.key.type !== "Identifier") continue;
    members.set(one.key.name, one.value ?? ("typeAnnotation" in one ? one.typeAnnotation : undefined));
    if (one.type !== "MethodDefinition") continue;
    for (const field of one.value.params) {
      if (field.type === "TSParameterProperty" && field.parameter.type === "Identifier")
        members.set(field.parameter.name, field.parameter.typeAnnotation);
    }
  }
  return members;
}
