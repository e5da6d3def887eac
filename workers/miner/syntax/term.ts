import { nameOf, type Node } from "../rule/helpers.ts";
import { parseFile } from "./parse.ts";

/**
 * An expression with holes. It is stored and shown as code: `$a` stands for any one expression, the same
 * one wherever it recurs, and `$$args` for all the arguments of a call.
 */
export interface Term {
  kind: TermKind;
  /** The name, literal, property, key or operator. */
  text: string;
  parts: Term[];
}

type TermKind =
  | "hole"
  | "rest"
  | "name"
  | "literal"
  | "member"
  | "index"
  | "call"
  | "new"
  | "unary"
  | "binary"
  | "conditional"
  | "array"
  | "object"
  | "entry"
  | "arrow";

export const ALL_ARGUMENTS = "$$args";
const HOLE_LETTERS = "xyzuvwab";
export const MOST_HOLES = HOLE_LETTERS.length;
export const holeName = (index: number): string => `$${HOLE_LETTERS[index % MOST_HOLES]}`;
export const isHoleName = (name: string): boolean => /^\$[a-z]$/.test(name);
export const term = (kind: TermKind, text: string, parts: Term[] = []): Term => ({ kind, text, parts });

/** An edit with more parts than this is a one-off rewrite, and no convention. */
const MOST_PARTS = 24;

/** `replace` may stand a term in for any node. Undefined when what remains is too large, or not plain code. */
export function toTerm(root: Node, replace: (node: Node) => Term | undefined): Term | undefined {
  let size = 0;
  const convert = (node: Node | null): Term | undefined => {
    if (!node || ++size > MOST_PARTS) return undefined;
    const replaced = replace(node);
    if (replaced) return replaced;
    if (node.type === "ChainExpression" || node.type === "TSNonNullExpression")
      return convert(node.expression);
    const [kind, text, children = []] = partsOf(node) ?? [];
    const parts = children.map(convert);
    return kind && parts.every((part) => part !== undefined) ? term(kind, text ?? "", parts) : undefined;
  };
  return convert(root);
}

const isWord = (name: string | undefined): name is string => /^[A-Za-z_$][\w$]*$/.test(name ?? "");

function partsOf(node: Node): [TermKind, string, (Node | null)[]?] | undefined {
  switch (node.type) {
    case "Identifier":
      return ["name", node.name];
    case "ThisExpression":
      return ["name", "this"];
    case "MetaProperty":
      return ["name", `${node.meta.name}.${node.property.name}`];
    case "Literal":
      return ["literal", typeof node.value === "string" ? JSON.stringify(node.value) : node.raw];
    case "MemberExpression": {
      const name = nameOf(node);
      if (isWord(name)) return ["member", name, [node.object]];
      return node.computed ? ["index", "", [node.object, node.property]] : undefined;
    }
    case "CallExpression":
      return ["call", "", [node.callee, ...node.arguments]];
    case "NewExpression":
      return ["new", "", [node.callee, ...node.arguments]];
    case "UnaryExpression":
      return ["unary", node.operator, [node.argument]];
    case "AwaitExpression":
      return ["unary", "await", [node.argument]];
    case "SpreadElement":
      return ["unary", "...", [node.argument]];
    case "BinaryExpression":
    case "LogicalExpression":
      return ["binary", node.operator, [node.left, node.right]];
    case "ConditionalExpression":
      return ["conditional", "", [node.test, node.consequent, node.alternate]];
    case "ArrayExpression":
      return ["array", "", node.elements];
    case "ObjectExpression":
      return ["object", "", node.properties];
    case "Property": {
      const key = nameOf(node);
      return isWord(key) && node.kind === "init" ? ["entry", key, [node.value]] : undefined;
    }
    case "ArrowFunctionExpression":
      return node.async ? undefined : ["arrow", "", [node.body, ...node.params]];
    default:
      return undefined;
  }
}

const parsed = new Map<string, Term | undefined>();

/** Whether printed code reads back. It may not, for instance where a script uses `await` as a name. */
export function isPattern(code: string): boolean {
  if (!parsed.has(code)) {
    const [statement] = parseFile("pattern.mjs", `(${code})`)?.program.body ?? [];
    parsed.set(
      code,
      statement?.type === "ExpressionStatement" ? toTerm(statement.expression, holeIn) : undefined,
    );
  }
  return parsed.get(code) !== undefined;
}

/** The inverse of `print`. */
export function parseTerm(code: string): Term {
  const result = isPattern(code) && parsed.get(code);
  if (!result) throw new Error(`Not a pattern: ${code}`);
  return result;
}

function holeIn(node: Node): Term | undefined {
  if (node.type !== "Identifier") return undefined;
  if (node.name === ALL_ARGUMENTS) return term("rest", node.name);
  return isHoleName(node.name) ? term("hole", node.name) : undefined;
}

/** Whether a term needs parentheses beside an operator. */
export const isLoose = ({ kind }: Term): boolean =>
  ["unary", "binary", "conditional", "arrow"].includes(kind);

/** Gives the text for a hole, or undefined to print its name. A `tight` place is beside an operator. */
export type Filler = (hole: Term, tight: boolean) => string | undefined;

export function print(root: Term, fill: Filler = () => undefined): string {
  const free = (part: Term): string => show(part, false);
  const tight = (part: Term): string => (isLoose(part) ? `(${free(part)})` : show(part, true));
  const operand = (part: Term): string => (part.kind === "unary" ? free(part) : tight(part));
  const list = (parts: Term[]): string => parts.map(free).filter(Boolean).join(", ");
  const show = (whole: Term, isTight: boolean): string => {
    const { kind, text, parts } = whole;
    const [first = whole, second = whole, third = whole] = parts;
    switch (kind) {
      case "hole":
      case "rest":
        return fill(whole, isTight) ?? text;
      case "name":
      case "literal":
        return text;
      case "member":
        return `${/^\d/.test(first.text) ? `(${first.text})` : tight(first)}.${text}`;
      case "index":
        return `${tight(first)}[${free(second)}]`;
      case "call":
        return `${tight(first)}(${list(parts.slice(1))})`;
      case "new":
        return `new ${first.kind === "call" ? `(${free(first)})` : tight(first)}(${list(parts.slice(1))})`;
      case "unary":
        if (text === "...") return `...${free(first)}`;
        return `${text}${/^\w/.test(text) ? " " : ""}${text === "!" ? operand(first) : tight(first)}`;
      case "binary": {
        const isComparison = (part: Term): boolean => part.kind === "binary" && /[=<>]|in/.test(part.text);
        const side = (part: Term): string => {
          if (/&&|\|\|/.test(text) && isComparison(part)) return free(part);
          return text === "**" ? tight(part) : operand(part);
        };
        return `${side(first)} ${text} ${side(second)}`;
      }
      case "conditional":
        return `${first.kind === "binary" ? free(first) : operand(first)} ? ${free(second)} : ${free(third)}`;
      case "array":
        return `[${list(parts)}]`;
      case "object":
        return parts.length > 0 ? `{ ${list(parts)} }` : "{}";
      case "entry":
        return `${text}: ${free(first)}`;
      case "arrow":
        return `(${list(parts.slice(1))}) => ${first.kind === "object" ? `(${free(first)})` : free(first)}`;
    }
  };
  return free(root);
}

export function flatten(root: Term): Term[] {
  const all: Term[] = [];
  const add = (part: Term): void => {
    all.push(part);
    part.parts.forEach(add);
  };
  add(root);
  return all;
}

export function holesOf(root: Term): string[] {
  const holes = flatten(root).filter(({ kind }) => kind === "hole" || kind === "rest");
  return [...new Set(holes.map(({ text }) => text))];
}

/** The names, properties and keys that code must spell out to match, in reading order. */
export function namesOf(root: Term): string[] {
  const isNamed = ["name", "member", "entry"].includes(root.kind) && root.text !== "this";
  return [...new Set([...root.parts.flatMap(namesOf), ...(isNamed ? root.text.split(".") : [])])];
}

export const isSameTerm = (a: Term, b: Term): boolean => print(a) === print(b);
