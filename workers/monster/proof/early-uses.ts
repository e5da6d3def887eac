import type { Node, Program } from "oxc-parser";
import { childrenOf } from "./syntax-walk.ts";

/** The uses of a `let`, a `const` or a class that stand before its declaration. */
export interface EarlyUses {
  /** These throw if they are reached. */
  certain: number;
  /** These are in functions, which may or may not be called too soon. */
  possible: number;
}

/** A name that some code takes from outside. */
interface Use {
  name: string;
  inFunction: boolean;
  isCall: boolean;
}

export function earlyUses(program: Program): EarlyUses {
  const early: EarlyUses = { certain: 0, possible: 0 };

  function usesIn(node: Node, isCall = false): Use[] {
    if (node.type === "Identifier") return [{ name: node.name, inFunction: false, isCall }];
    if (/^(TS(Type(?!Assertion)|Interface)|Import|Export(Specifier|All))/.test(node.type)) return [];
    const children = childrenOf(node).filter(([field]) => !isOnlyAName(node, field));
    if (node.type === "SwitchStatement") {
      // Any case can be the first to run, which skips the declarations above it.
      const statements = node.cases.flatMap(({ test, consequent }) => [
        ...(test ? [test] : []),
        ...consequent,
      ]);
      for (const [index, { consequent }] of node.cases.entries()) {
        const skipped = new Set(
          node.cases.slice(0, index).flatMap((each) => each.consequent.flatMap(lexicalNames)),
        );
        if (skipped.size > 0)
          for (const use of consequent.flatMap((each) => usesIn(each))) note(use, skipped);
      }
      return [...usesIn(node.discriminant), ...inBlock(statements)];
    }
    if (/^(Program|BlockStatement|StaticBlock|TSModuleBlock|For(In|Of)?Statement)$/.test(node.type))
      return inBlock(children.map(([, child]) => child));
    const uses = children.flatMap(([field, child]) => usesIn(child, field === "callee"));
    const own =
      "params" in node && Array.isArray(node.params)
        ? node.params
        : node.type === "CatchClause"
          ? [node.param]
          : [];
    const hidden = new Set(own.flatMap((each) => boundNames(each as Node | null)));
    const waits = node.type.includes("Function") || (node.type === "PropertyDefinition" && !node.static);
    return uses
      .filter(({ name }) => !hidden.has(name))
      .map((use) => (waits ? { ...use, inFunction: true } : use));
  }

  function note({ name, inFunction }: Use, pending: ReadonlySet<string>): void {
    if (pending.has(name)) early[inFunction ? "possible" : "certain"]++;
  }

  function inBlock(statements: readonly Node[]): Use[] {
    const steps = statements
      .map((node) => (node.type === "ExportNamedDeclaration" && node.declaration) || node)
      .flatMap((node): [code: Node, declares: string[]][] =>
        node.type === "VariableDeclaration" && node.kind !== "var"
          ? node.declarations.map((each) => [each, boundNames(each.id)])
          : [[node, lexicalNames(node)]],
      )
      .map(([code, declares]) => ({ code, declares, uses: usesIn(code) }));
    const declared = new Set(steps.flatMap(({ declares }) => declares));
    const hoisted = new Map(
      steps.flatMap(({ code, uses }) => (code.type === "FunctionDeclaration" ? [[code.id?.name, uses]] : [])),
    );
    const pending = new Set(declared);
    const visit = (use: Use, seen: Set<string>): void => {
      note(use, pending);
      const body = seen.has(use.name) ? undefined : hoisted.get(use.name);
      seen.add(use.name);
      if (body && use.isCall && !use.inFunction)
        for (const inner of body) visit({ ...inner, inFunction: false }, seen);
    };
    for (const { code, declares, uses } of steps) {
      if (pending.size > 0 && code.type !== "FunctionDeclaration")
        for (const use of uses) visit(use, new Set());
      for (const name of declares) pending.delete(name);
    }
    return steps.flatMap(({ uses }) => uses.filter(({ name }) => !declared.has(name)));
  }

  usesIn(program);
  return early;
}

function isOnlyAName(node: Node, field: string): boolean {
  if (field === "key" || field === "property") return !(node as { computed?: boolean }).computed;
  return field === "label" || field === "id";
}

function lexicalNames(node: Node): string[] {
  if (node.type === "ClassDeclaration") return boundNames(node.id);
  return node.type === "VariableDeclaration" && node.kind !== "var"
    ? node.declarations.flatMap(({ id }) => boundNames(id))
    : [];
}

function boundNames(pattern: Node | null): string[] {
  if (!pattern || pattern.type === "Identifier") return pattern ? [pattern.name] : [];
  const parts = childrenOf(pattern).filter(([field]) =>
    /^(properties|elements|value|left|argument|parameter)$/.test(field),
  );
  return parts.flatMap(([, part]) => boundNames(part));
}
