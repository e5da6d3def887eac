import type TypeScript from "typescript";
import { isAny } from "./holds-any.ts";
import type { TypedFile } from "./typed-file.ts";

/**
 * Whether a node is given to, or asked for by, something whose types are absent here, such as a client that a build
 * generates. The type check then accepts what the team's own may refuse.
 */
export function meetsMissingTypes(typed: TypedFile, node: TypeScript.Node): boolean {
  const { ts, checker } = typed;
  for (let at = node; !ts.isSourceFile(at) && !ts.isBlock(at); at = at.parent) {
    if (ts.isExpression(at) && isUnresolved(typed, checker.getContextualType(at))) return true;
    const isComponent = ts.isJsxOpeningLikeElement(at) && !/^[a-z][\w-]*$/.test(at.tagName.getText());
    const callee = ts.isCallOrNewExpression(at)
      ? at.expression
      : isComponent && (at as TypeScript.JsxOpeningElement).tagName;
    if (callee && isMissing(typed, callee)) return true;
  }
  return false;
}

/** The compiler has kinds of `any` of its own for what it could not find. */
const isUnresolved = (typed: TypedFile, type: TypeScript.Type | undefined): boolean =>
  type !== undefined && isAny(typed, type) && Reflect.get(type, "intrinsicName") !== "any";

/** Until it is generated, a package may also export a plain `any`. */
function isMissing(typed: TypedFile, callee: TypeScript.Node): boolean {
  return isUnresolved(typed, typed.checker.getTypeAtLocation(callee)) || comesOfUntypedImport(typed, callee);
}

function comesOfUntypedImport(typed: TypedFile, value: TypeScript.Node, seen = new Set<unknown>()): boolean {
  const { ts, checker } = typed;
  if (seen.has(value) || !isAny(typed, checker.getTypeAtLocation(value))) return false;
  seen.add(value);
  const symbol = checker.getSymbolAtLocation(value);
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) return true;
  // What a call returns may be data, which no generated type would check. What is constructed is a client.
  const { initializer } = (symbol?.valueDeclaration ?? {}) as { initializer?: TypeScript.Node };
  const made = initializer && ts.isNewExpression(initializer) ? initializer : undefined;
  const from =
    ts.isPropertyAccessExpression(value) || ts.isCallOrNewExpression(value) ? value.expression : undefined;
  return [made, from].some((source) => source && comesOfUntypedImport(typed, source, seen));
}
