import type { ImportOrigin, Origin } from "../convention.ts";
import {
  declarationOf,
  isCallable,
  isMember,
  nameOf,
  specifierOf,
  stringOf,
  type Node,
} from "../rule/helpers.ts";
import { asyncsIn } from "../syntax/definitions.ts";
import { importOrigin, moduleOfFile, originOf } from "../syntax/origin.ts";
import { link, startOf } from "../syntax/nodes.ts";
import { type ParsedFile } from "../syntax/parse.ts";
import { holeName, holesOf, MOST_HOLES, isHoleName, print, term, toTerm } from "../syntax/term.ts";

export interface Export {
  name: string;
  line: number;
  /** For a function that only returns an expression: that expression, with its parameters as holes. */
  body?: {
    pattern: string;
    parameters: string[];
    origins: Record<string, Origin>;
    /** Whether a parameter has one of the repository's own types. */
    takesOwnTypes: boolean;
  };
  /** For a function, how many parameters it has. */
  arity?: number;
  /** What its `@deprecated` tag says. */
  deprecation?: string;
}

/** What one file offers to others, and takes from them. */
export interface Facts {
  exports: Export[];
  imports: ImportOrigin[];
  /** `name` is `*` where all of a module is passed on. */
  reexports: ImportOrigin[];
  /** The async functions that it exports, and those that are members of an export, such as `Store.load`. */
  asyncs: string[];
}

export function factsOf(file: ParsedFile): Facts {
  const declared = new Map<string, { value: Node | null; statement: Node }>();
  const exported = new Map<string, { value: Node | null; statement: Node }>();
  const facts: Facts = { exports: [], imports: [], reexports: [], asyncs: [] };
  for (const statement of file.program.body) {
    const inner =
      statement.type === "ExportNamedDeclaration" ? (statement.declaration ?? statement) : statement;
    for (const [name, value] of declarationsIn(inner)) {
      declared.set(name, { value, statement });
      if (inner !== statement) exported.set(name, { value, statement });
    }
    for (const [name, value, holder] of exportsIn(statement))
      exported.set(name, { value, statement: holder });
    const list = statement.type.startsWith("Export") ? facts.reexports : facts.imports;
    list.push(...loadedBy(statement, file.path));
  }

  if (file.text.includes("async")) {
    const values = [...exported].map(([name, { value }]) => [name, value] as const);
    const whole = file.program.body.map((statement) => ["*", wholeExportIn(statement)] as const);
    facts.asyncs = [...values, ...whole].flatMap(([name, value]) =>
      value ? asyncsIn(name, value, file) : [],
    );
  }

  for (const [name, offered] of exported) {
    const alias = offered.value?.type === "Identifier" ? offered.value.name : undefined;
    const passedOn = alias === name && facts.imports.find((origin) => origin.name === name);
    if (passedOn) {
      facts.reexports.push(passedOn);
      continue;
    }
    const { value, statement } = (alias === name && declared.get(name)) || offered;
    const line = file.text.slice(0, startOf(statement)).split("\n").length;
    const deprecation = deprecationOf(statement, file) ?? deprecationOf(offered.statement, file);
    const arity = value && "params" in value ? value.params.length : undefined;
    facts.exports.push({
      name,
      line,
      arity,
      deprecation,
      body: value ? bodyOf(value, file, exported) : undefined,
    });
  }
  return facts;
}

function declarationsIn(statement: Node): [string, Node | null][] {
  if (statement.type === "FunctionDeclaration" || statement.type === "ClassDeclaration") {
    return statement.id ? [[statement.id.name, statement]] : [];
  }
  if (statement.type !== "VariableDeclaration") return [];
  return statement.declarations.flatMap(({ id, init }) =>
    id.type === "Identifier" ? [[id.name, init]] : [],
  );
}

/** `export { a }`, `exports.a = …` and `module.exports = { a }`, each with the node that a comment would precede. */
function exportsIn(statement: Node): [string, Node, Node][] {
  if (statement.type === "ExportNamedDeclaration" && !statement.source) {
    return statement.specifiers.map((one) => [nameOf(one.exported) ?? "", one.local, one]);
  }
  if (statement.type !== "ExpressionStatement" || statement.expression.type !== "AssignmentExpression")
    return [];
  const { left, right } = statement.expression;
  if (left.type !== "MemberExpression") return [];
  if (nameOf(left.object) === "exports") return [[nameOf(left) ?? "", right, statement]];
  if (nameOf(left) !== "exports" || right.type !== "ObjectExpression") return [];
  return right.properties.flatMap((one) =>
    one.type === "Property" && one.kind === "init" ? [[nameOf(one) ?? "", one.value, one]] : [],
  );
}

/** `export default …` and `module.exports = …`. */
function wholeExportIn(statement: Node): Node | undefined {
  if (statement.type === "ExportDefaultDeclaration") return statement.declaration;
  const change = statement.type === "ExpressionStatement" ? statement.expression : undefined;
  return change?.type === "AssignmentExpression" && isMember(change.left, "exports")
    ? change.right
    : undefined;
}

function loadedBy(statement: Node, file: string): ImportOrigin[] {
  const [declarator] = statement.type === "VariableDeclaration" ? statement.declarations : [];
  const source = stringOf(specifierOf(declarator?.init ?? statement));
  if (!source) return [];
  let names: (string | undefined)[] = ["*"];
  if (declarator?.id.type === "ObjectPattern") names = declarator.id.properties.map(nameOf);
  if (statement.type === "ImportDeclaration")
    names = statement.specifiers.map((one) => ("imported" in one ? nameOf(one.imported) : "*"));
  if (statement.type === "ExportNamedDeclaration")
    names = statement.specifiers.map((one) => nameOf(one.local));
  return names.filter((name) => name !== undefined).map((name) => importOrigin(file, source, name));
}

function deprecationOf(statement: Node, file: ParsedFile): string | undefined {
  const start = startOf(statement);
  const comment = file.comments.findLast(({ end }) => end <= start);
  if (!comment || file.text.slice(comment.end, start).trim() !== "") return undefined;
  const note = /(?:^|[\s*])@deprecated\b([^]*?)(?:\n[\s*]*@|$)/.exec(comment.value)?.[1];
  return note
    ?.replace(/\s*\n[\s*]*/g, " ")
    .replace(/\{@link(?:code)? ([^}]*)\}/g, "`$1`")
    .replace(/^[\s:-]+/, "")
    .trim();
}

function returnedBy(value: Node): Node | null | undefined {
  if (!isCallable(value) || !("params" in value && "async" in value) || value.async || value.generator)
    return undefined;
  if (value.body?.type !== "BlockStatement") return value.body;
  const [only, ...others] = value.body.body;
  return only?.type === "ReturnStatement" && others.length === 0 ? only.argument : undefined;
}

function bodyOf(value: Node, file: ParsedFile, exported: ReadonlyMap<string, unknown>): Export["body"] {
  const returned = returnedBy(value);
  if (!returned || !("params" in value) || value.params.some(({ type }) => type !== "Identifier"))
    return undefined;
  const variables = value.params.map((parameter) => nameOf(parameter));
  const origins: Record<string, Origin> = {};
  file.nodes("Program");
  let isClosed = true;
  const body = toTerm(returned, (node) => {
    if (node.type === "ArrowFunctionExpression")
      variables.push(...node.params.map((parameter) => nameOf(parameter)));
    if (node.type === "ThisExpression") isClosed = false;
    if (node.type !== "Identifier") return undefined;
    if (variables.includes(node.name)) return term("hole", holeName(variables.indexOf(node.name)));
    const isOffered = exported.has(node.name) && declarationOf(node.name, node, file.context) !== undefined;
    const own: Origin = {
      kind: "import",
      modules: [moduleOfFile(file.path)],
      name: node.name,
      source: `./${file.path}`,
    };
    const origin = originOf(node, file);
    origins[node.name] = origin.kind === "local" && isOffered ? own : origin;
    isClosed &&=
      (origin.kind !== "local" || isOffered) && !isHoleName(node.name) && node.name !== "arguments";
    return undefined;
  });
  const parameters = value.params.map((_, index) => holeName(index));
  if (
    !body ||
    !isClosed ||
    variables.length > MOST_HOLES ||
    parameters.some((hole) => !holesOf(body).includes(hole))
  )
    return undefined;
  const typeNames = value.params
    .flatMap((parameter) =>
      "typeAnnotation" in parameter && parameter.typeAnnotation ? link(parameter.typeAnnotation) : [],
    )
    .flatMap((node) =>
      node.type === "TSTypeReference" && node.typeName.type === "Identifier" ? node.typeName : [],
    );
  const takesOwnTypes = typeNames.some((name) => originOf(name, file).kind !== "global");
  return { pattern: print(body), parameters, origins, takesOwnTypes };
}
