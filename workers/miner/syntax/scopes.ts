import { visitorKeys } from "oxc-parser";
import { isCallable, type Node } from "../rule/helpers.ts";
import { childAt, link } from "./nodes.ts";

// The part of ESLint's scopes that the helpers read. eslint-scope resolves a whole file at once, which cost
// a quarter of a first run; here only the scopes around one node are looked at, and only when asked.

interface Definition {
  type: "Variable" | "Parameter" | "ImportBinding" | "Other";
  name: Node;
  node: Node;
  parent?: Node;
}

const blocks = /^(For(In|Of)?Statement|BlockStatement|SwitchStatement|CatchClause)$/;
const holdsStatements =
  /^(?!Expression|Return|Throw)\w+Statement$|^(SwitchCase|CatchClause|ExportNamedDeclaration)$/;
/** Besides functions, these are where a `var` stops. */
const varScopes = /^(Program|StaticBlock|TSModuleBlock)$/;
const scopeTypes = new Set(
  Object.keys(visitorKeys).filter(
    (type) => blocks.test(type) || varScopes.test(type) || /Function|^ClassExpression$/.test(type),
  ),
);

/** The innermost scope at a node whose ancestors are linked. */
export function scopeAt(node: (Node & { scope?: Scope }) | undefined): Scope | null {
  if (!node) return null;
  // Kept on the node: a WeakMap would stop syntax trees from being collected young.
  return node.scope ?? (scopeTypes.has(node.type) ? (node.scope = new Scope(node)) : scopeAt(node.parent));
}

class Scope {
  readonly set = new Map<string, Variable>();
  readonly upper: Scope | null;

  constructor(readonly block: Node) {
    this.upper = scopeAt(block.parent);
    if ("params" in block) for (const parameter of block.params) this.declare(parameter, "Parameter", block);
    if (block.type === "CatchClause" && block.param) this.declare(block.param, "Other", block);
    for (const statement of statementsOf(block)) this.declareAll(statement, false);
    const body = isCallable(block) ? childAt(block, "body") : varScopes.test(block.type) && block;
    if (body && !Array.isArray(body)) this.hoist(body);
    // An expression's own name comes last, since a parameter or a local variable hides it.
    if ((block.type === "FunctionExpression" || block.type === "ClassExpression") && block.id)
      this.declare(block.id, "Other", block);
  }

  /** `var` belongs to the function, however deep in its statements. */
  private hoist(node: Node): void {
    for (const inner of link(node, (child) => child !== node && !holdsStatements.test(child.type))) {
      if (inner.type === "VariableDeclaration") this.declareAll(inner, true);
    }
  }

  private declareAll(statement: Node | null, isHoisting: boolean): void {
    const node = statement && "declaration" in statement ? statement.declaration : statement;
    if (node?.type === "VariableDeclaration" && (node.kind === "var") === isHoisting) {
      for (const declarator of node.declarations) this.declare(declarator.id, "Variable", declarator, node);
    }
    if (isHoisting) return;
    if (node?.type === "ImportDeclaration")
      for (const one of node.specifiers) this.declare(one.local, "ImportBinding", one, node);
    // Functions, classes, enums, namespaces, types and `import x = require()`.
    const id = node && /Declaration$|^TSDeclareFunction$/.test(node.type) && "id" in node && node.id;
    if (!id || ("kind" in node && node.kind === "global")) return;
    this.declare(id, node.type === "TSImportEqualsDeclaration" ? "ImportBinding" : "Other", node, node);
  }

  private declare(pattern: Node, type: Definition["type"], node: Node, parent?: Node): void {
    pattern.parent ??= node;
    if (pattern.type !== "Identifier") link(pattern, isCallable);
    for (const name of namesBoundBy(pattern)) {
      if (!this.set.has(name.name))
        this.set.set(name.name, new Variable(name.name, this, [{ type, name, node, parent }]));
    }
  }
}

class Variable {
  private found?: { identifier: Node; isRead(): boolean }[];

  constructor(
    readonly name: string,
    readonly scope: Scope,
    readonly defs: Definition[],
  ) {}

  get references(): { identifier: Node; isRead(): boolean }[] {
    const resolvesHere = (scope: Scope | null): boolean =>
      scope !== null && (scope.set.has(this.name) ? scope === this.scope : resolvesHere(scope.upper));
    return (this.found ??= link(this.scope.block)
      .filter((node) => node.type === "Identifier" && node.name === this.name && node !== this.defs[0]?.name)
      .filter((node) => !isLabel(node) && resolvesHere(scopeAt(node)))
      .sort((a, b) => a.range[0] - b.range[0])
      .map((identifier) => ({
        identifier,
        isRead: () =>
          identifier.parent?.type !== "AssignmentExpression" || identifier.parent.left !== identifier,
      })));
  }
}

/** A property, key or imported name, which refers to no variable. */
export function isLabel(node: Node): boolean {
  const { parent } = node;
  if (!parent || ("computed" in parent && parent.computed)) return false;
  return ["property", "key", "imported", "exported", "label"].some((key) => childAt(parent, key) === node);
}

function statementsOf(block: Node): (Node | null)[] {
  if (block.type === "SwitchStatement") return block.cases.flatMap(({ consequent }) => consequent);
  if (block.type === "ForStatement") return [block.init];
  if (block.type === "ForInStatement" || block.type === "ForOfStatement") return [block.left];
  return "body" in block && Array.isArray(block.body) ? block.body : [];
}

function namesBoundBy(pattern: Node | null): Extract<Node, { type: "Identifier" }>[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern];
    case "ObjectPattern":
      return pattern.properties.flatMap((one) => namesBoundBy(one.type === "Property" ? one.value : one));
    case "ArrayPattern":
      return pattern.elements.flatMap(namesBoundBy);
    case "AssignmentPattern":
      return namesBoundBy(pattern.left);
    case "RestElement":
      return namesBoundBy(pattern.argument);
    case "TSParameterProperty":
      return namesBoundBy(pattern.parameter);
    default:
      return [];
  }
}
