import type { TSESTree } from "@typescript-eslint/utils";
import type TypeScript from "typescript";
import { compilerPath, type Compiler } from "../../types/project.ts";
import { nodeAt } from "../../types/typed-file.ts";
import type { LintedFile } from "../linted-file.ts";
import { hasHiddenUses } from "./hidden-uses.ts";
import { variableOf } from "./variables.ts";

export type Kind = "string" | "number" | "boolean" | "bigint" | "null" | "undefined" | "object";

export const isNullish = (kind: Kind): boolean => kind === "null" || kind === "undefined";

/** What an expression's value can be, from its syntax or else its type. Undefined if it can be anything. */
export function kindsOf(node: TSESTree.Node, file: LintedFile): Kind[] | undefined {
  const written = writtenKinds(node, file);
  // A cast is the author's word, which nothing has checked.
  if (written || /^TS(As|TypeAssertion|NonNull)/.test(node.type)) return written;
  const typed = typeOf(node, file);
  const kinds = typed && kindsOfType(typed.type, typed.checker, typed.ts);
  if (!kinds || !typed.isStrict) return kinds && [...kinds, "null", "undefined"];
  // An index may find nothing, whatever its type says.
  const isIndex =
    node.type === "MemberExpression" &&
    (node.computed ||
      !typed.checker
        .getSymbolAtLocation(typed.node)
        ?.declarations?.some((each) => !typed.ts.isIndexSignatureDeclaration(each)));
  return isIndex ? [...kinds, "undefined"] : kinds;
}

export function isPrimitive(node: TSESTree.Node, file: LintedFile): boolean {
  return kindsOf(node, file)?.every((kind) => kind !== "object") ?? false;
}

export interface Typed {
  ts: Compiler;
  checker: TypeScript.TypeChecker;
  node: TypeScript.Node;
  type: TypeScript.Type;
  /** Whether types tell of null and undefined. */
  isStrict: boolean;
}

/** Only in a file that the compiler checks. Elsewhere its types are guesses. */
export function typeOf(
  { range: [start, end] }: TSESTree.Node,
  { project, path }: LintedFile,
): Typed | undefined {
  if (!project?.checks(path)) return undefined;
  const { ts, program } = project;
  const checker = program.getTypeChecker();
  const source = program.getSourceFile(compilerPath(path));
  const inner = source && nodeAt({ source }, [start, end]);
  const node = inner !== source && inner?.end === end && inner.getStart() === start ? inner : undefined;
  const { strictNullChecks, strict = parseInt(ts.version) >= 6 } = program.getCompilerOptions();
  return (
    node && { ts, checker, node, type: checker.getTypeAtLocation(node), isStrict: strictNullChecks ?? strict }
  );
}

export function kindsOfType(
  type: TypeScript.Type,
  checker: TypeScript.TypeChecker,
  ts: Compiler,
): Kind[] | undefined {
  const inner = (part: TypeScript.Type): Kind[] | undefined => kindsOfType(part, checker, ts);
  if (type.isUnion()) return joined(type.types.map(inner));
  const { TypeFlags: Flags } = ts;
  const byFlag: [number, Kind][] = [
    [Flags.StringLike, "string"],
    [Flags.NumberLike, "number"],
    [Flags.BooleanLike, "boolean"],
    [Flags.BigIntLike, "bigint"],
    [Flags.Null, "null"],
    [Flags.Undefined, "undefined"],
  ];
  const [, primitive] = byFlag.find(([flag]) => type.flags & flag) ?? [];
  if (primitive) return [primitive];
  if (type.isIntersection()) {
    const parts = type.types.flatMap((part) => inner(part) ?? []);
    return parts.length > 0 ? [parts.find((kind) => kind !== "object") ?? "object"] : undefined;
  }
  if (!(type.flags & (Flags.Object | Flags.NonPrimitive))) return undefined;
  // `{}` and `{ length: number }` take primitives too. Old compilers cannot be asked.
  const primitives = [checker.getStringType?.(), checker.getNumberType?.(), checker.getBooleanType?.()];
  return primitives.every((each) => each && checker.isTypeAssignableTo?.(each, type) === false)
    ? ["object"]
    : undefined;
}

function joined(all: (Kind[] | undefined)[]): Kind[] | undefined {
  return all.includes(undefined) ? undefined : [...new Set(all.flatMap((kinds) => kinds ?? []))];
}

const conversions: Record<string, Kind> = {
  String: "string",
  Number: "number",
  Boolean: "boolean",
  parseInt: "number",
  parseFloat: "number",
};

function writtenKinds(node: TSESTree.Node, file: LintedFile): Kind[] | undefined {
  const inner = (part: TSESTree.Node): Kind[] | undefined => kindsOf(part, file);
  if (node.type === "TemplateLiteral") return ["string"];
  if (/^(Object|Array|New)Expression$/.test(node.type)) return ["object"];
  if (node.type === "Literal") {
    if ("regex" in node && node.regex) return ["object"];
    return [node.value === null ? "null" : (typeof node.value as Kind)];
  }
  if (node.type === "UnaryExpression") {
    const results: Record<string, Kind> = {
      typeof: "string",
      "!": "boolean",
      delete: "boolean",
      void: "undefined",
      "+": "number",
    };
    const result = results[node.operator];
    return result ? [result] : arithmetic([inner(node.argument)]);
  }
  if (node.type === "BinaryExpression") {
    if (/^([!=]==?|[<>]=?|in|instanceof)$/.test(node.operator)) return ["boolean"];
    const sides = [inner(node.left), inner(node.right)];
    if (node.operator !== "+") return arithmetic(sides);
    if (sides.some((kinds) => kinds?.every((kind) => kind === "string"))) return ["string"];
    return sides.every((kinds) => kinds?.every((kind) => kind === "number")) ? ["number"] : undefined;
  }
  if (node.type === "ConditionalExpression") return joined([inner(node.consequent), inner(node.alternate)]);
  if (node.type === "CallExpression" && node.callee.type === "Identifier" && !variableOf(node.callee, file)) {
    return Object.hasOwn(conversions, node.callee.name) ? [conversions[node.callee.name] as Kind] : undefined;
  }
  return node.type === "Identifier" ? variableKinds(node, file) : undefined;
}

/** Mixing a number with a bigint throws, so one number is enough. */
const arithmetic = (operands: (Kind[] | undefined)[]): Kind[] | undefined =>
  operands.some((kinds) => kinds?.every((kind) => kind !== "bigint" && kind !== "object"))
    ? ["number"]
    : undefined;

const visiting = new Set<unknown>();

/** A `let` or a `const` holds only what is written to it. */
function variableKinds(node: TSESTree.Identifier, file: LintedFile): Kind[] | undefined {
  const variable = variableOf(node, file);
  if (!variable) return node.name === "undefined" ? ["undefined"] : undefined;
  const [definition] = variable.defs;
  if (definition?.type !== "Variable" || definition.node.id.type !== "Identifier" || visiting.has(variable))
    return undefined;
  const { kind } = definition.parent;
  // Another script or a template can assign to a `let` at the top.
  if (
    !definition.node.init ||
    !(kind === "const" || (kind === "let" && variable.scope.block.type !== "Program"))
  )
    return undefined;
  visiting.add(variable);
  const written = variable.references
    .filter((reference) => reference.isWrite())
    .map(({ identifier, identifier: { parent } }): Kind[] | undefined => {
      if (parent.type === "VariableDeclarator" && parent.init) return kindsOf(parent.init, file);
      if (parent.type === "UpdateExpression")
        return kindsOf(definition.node.init ?? identifier, file)?.join() === "number"
          ? ["number"]
          : undefined;
      return parent.type === "AssignmentExpression" && parent.operator === "="
        ? kindsOf(parent.right, file)
        : undefined;
    });
  visiting.delete(variable);
  return hasHiddenUses(variable, file) && kind !== "const" ? undefined : joined(written);
}
