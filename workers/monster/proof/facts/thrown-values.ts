import type TypeScript from "typescript";
import { inPackages } from "../../../../checkout/scan/places.ts";
import type { TypedFile } from "../../types/typed-file.ts";
import { wordPattern } from "../tracked-files.ts";

type Node = TypeScript.Node;

/** The packages whose promises are known to reject only with an `Error`, by where their types are declared. */
const rejectingWithErrors =
  /\/node_modules\/(@types\/node|undici-types|next|@firebase|firebase-admin|@google-cloud|[@.]prisma|mongoose|mongodb|openai|stripe|@supabase)\//;
/** Those whose classes of errors have real instances. Supabase's database client declares one for plain objects. */
const returningErrors = /\/node_modules\/@supabase\/(auth|storage)-js\//;
const plainThrows = new WeakMap<TypeScript.Program, boolean>();

/**
 * Whether a block can only fail with an `Error`. A package is taken to throw nothing else, but its promises may
 * reject with anything: several clients reject with a plain object that has a `message`.
 */
export function failsOnlyWithErrors(typed: TypedFile, block: Node): boolean {
  const { ts, checker, project } = typed;
  const entered = new Set<Node>();

  function isSound(body: Node, { returnsCount = true } = {}): boolean {
    return !someIn(typed, body, (node) => {
      if (ts.isThrowStatement(node))
        return !isError(typed, node.expression) && !isRethrown(typed, node, body);
      if (ts.isAwaitExpression(node)) return !rejectsWithErrors(node.expression);
      if (ts.isReturnStatement(node) && returnsCount && node.expression)
        return !rejectsWithErrors(node.expression);
      return ts.isYieldExpression(node) || (ts.isForOfStatement(node) && node.awaitModifier !== undefined);
    });
  }

  function rejectsWithErrors(value: TypeScript.Expression): boolean {
    if (ts.isParenthesizedExpression(value) || ts.isAsExpression(value))
      return rejectsWithErrors(value.expression);
    const type = checker.getTypeAtLocation(value);
    const isSettled = !(type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown | ts.TypeFlags.Instantiable));
    if (ts.isAwaitExpression(value) || (isSettled && checker.getAwaitedType(type) === type)) return true;
    if (ts.isNewExpression(value)) {
      // Without a second parameter, the function has no `reject`.
      const [executor] = value.arguments ?? [];
      const isDelay =
        executor && ts.isArrowFunction(executor) && /\bsetTimeout\((\w+),/.test(executor.getText());
      return value.expression.getText() === "Promise" && isDelay === true && executor.parameters.length === 1;
    }
    if (!ts.isCallExpression(value)) return isParsedData(typed, value);
    const declaration = checker.getResolvedSignature(value)?.declaration;
    if (!declaration) return false;
    if (!inPackages(declaration.getSourceFile().fileName) && !isStandard(declaration))
      return "body" in declaration && declaration.body !== undefined && isSoundFunction(declaration.body);
    const callee = value.expression;
    const [list] = value.arguments;
    if (callee.getText() === "Promise.all")
      return (
        list !== undefined && ts.isArrayLiteralExpression(list) && list.elements.every(rejectsWithErrors)
      );
    const name = (ts.isPropertyAccessExpression(callee) ? callee.name : callee).getText();
    // A handler that only gives a fallback ends every rejection.
    if (name === "catch") return list !== undefined && isSoundCallback(list);
    if (isStandard(declaration)) return /^(fetch|json|text|blob|arrayBuffer|formData|writeText)$/.test(name);
    // A transaction rejects with whatever its callback throws.
    const isData = (each: Node): boolean => checker.getTypeAtLocation(each).getCallSignatures().length === 0;
    return (
      rejectingWithErrors.test(declaration.getSourceFile().fileName) &&
      !/^(then|finally)$/.test(name) &&
      !callee.getText().includes("throwOnError") &&
      value.arguments.every((each) => isData(each) || isSoundCallback(each))
    );
  }

  const isSoundFunction = (body: Node): boolean => {
    if (entered.has(body)) return true;
    entered.add(body);
    return ts.isExpression(body) ? rejectsWithErrors(body) && isSound(body) : isSound(body);
  };
  const isSoundCallback = (handler: Node): boolean =>
    ts.isArrowFunction(handler) && isSoundFunction(handler.body);
  const isStandard = (declaration: Node): boolean =>
    project.program.isSourceFileDefaultLibrary(declaration.getSourceFile());

  // A promise that the block returns without waiting for it is not caught there.
  return !throwsPlainValues(typed) && isSound(block, { returnsCount: false });
}

/** Any call may reach any function of the project that is not async, so all of those are asked at once. */
function throwsPlainValues(typed: TypedFile): boolean {
  const { ts, project } = typed;
  const isPlain = (node: Node): boolean => {
    // `fetch` rejects with the reason that it is aborted for.
    if (ts.isCallExpression(node) && node.arguments[0] && node.expression.getText().endsWith(".abort"))
      return !isError(typed, node.arguments[0]);
    if (!ts.isThrowStatement(node)) return node.forEachChild(isPlain) ?? false;
    const owner = ts.findAncestor(node, ts.isFunctionLike);
    const isAsync = owner && ts.getCombinedModifierFlags(owner) & ts.ModifierFlags.Async;
    // What a callback of a promise throws only rejects that promise.
    const isChained = owner && /\.(then|catch)$/.test(calleeText(typed, owner.parent));
    return (
      !isAsync &&
      !isChained &&
      !isError(typed, node.expression) &&
      !isRethrown(typed, node, owner ?? node.getSourceFile())
    );
  };
  const known = plainThrows.get(project.program);
  const throws =
    known ??
    project.program
      .getSourceFiles()
      .some((each) => !inPackages(each.fileName) && /\b(throw|abort)\b/.test(each.text) && isPlain(each));
  plainThrows.set(project.program, throws);
  return throws;
}

const calleeText = ({ ts }: TypedFile, node: Node): string =>
  ts.isCallExpression(node) ? node.expression.getText() : "";

function isError(typed: TypedFile, value: Node): boolean {
  const { ts, checker, project } = typed;
  const type = checker.getTypeAtLocation(value);
  const home = type.getSymbol()?.valueDeclaration?.getSourceFile().fileName ?? "";
  const stack =
    (ts.isNewExpression(value) || (returningErrors.test(home) && isFromPackage(typed, value))) &&
    type.getProperty("stack");
  const source = stack ? stack.valueDeclaration?.getSourceFile() : undefined;
  return source !== undefined && project.program.isSourceFileDefaultLibrary(source);
}

/** Whether it is a part of what a package's function gave. One of the team's own could cast a plain object. */
function isFromPackage({ ts, checker }: TypedFile, value: Node): boolean {
  while (ts.isPropertyAccessExpression(value)) value = value.expression;
  const { initializer, parent } =
    ts.findAncestor(checker.getSymbolAtLocation(value)?.valueDeclaration, ts.isVariableDeclaration) ?? {};
  if (!initializer || !ts.isAwaitExpression(initializer) || !((parent?.flags ?? 0) & ts.NodeFlags.Const))
    return false;
  const callee =
    ts.isCallExpression(initializer.expression) &&
    checker.getResolvedSignature(initializer.expression)?.declaration;
  return Boolean(callee && inPackages(callee.getSourceFile().fileName));
}

/** Whether it throws what was caught within some code, whose `try` block is then judged too. */
function isRethrown(
  { ts, checker }: TypedFile,
  { expression }: TypeScript.ThrowStatement,
  within: Node,
): boolean {
  const clause = checker.getSymbolAtLocation(expression)?.valueDeclaration?.parent;
  if (!clause || !ts.isCatchClause(clause) || clause.pos < within.pos) return false;
  return !new RegExp(`${wordPattern(expression.getText()).source} *=[^=]`).test(clause.block.getText());
}

/** What `await response.json()` gave, or a part of it, holds no promise. */
function isParsedData(typed: TypedFile, value: Node): boolean {
  const { ts, checker } = typed;
  if (ts.isPropertyAccessExpression(value)) return isParsedData(typed, value.expression);
  const declaration = ts.isIdentifier(value)
    ? checker.getSymbolAtLocation(value)?.valueDeclaration
    : undefined;
  return (
    declaration !== undefined &&
    ts.isVariableDeclaration(declaration) &&
    (declaration.parent.flags & ts.NodeFlags.Const) !== 0 &&
    /^await \w+\.json\(\)$/.test(declaration.initializer?.getText() ?? "")
  );
}

/** Without the functions inside it. */
function someIn({ ts }: TypedFile, body: Node, test: (node: Node) => boolean): boolean {
  const visit = (node: Node): boolean =>
    !ts.isFunctionLike(node) && (test(node) || (node.forEachChild(visit) ?? false));
  return visit(body);
}
