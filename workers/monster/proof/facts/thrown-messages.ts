import type TypeScript from "typescript";
import { inPackages } from "../../../../checkout/scan/places.ts";
import type { Project } from "../../types/project.ts";
import type { TypedFile } from "../../types/typed-file.ts";

type Node = TypeScript.Node;

const byProject = new WeakMap<Project, boolean>();

/** Whether all that the project throws or rejects with has a string for its `message`, or none. A response's body may have a list. */
export function throwsOnlyTextMessages(typed: TypedFile): boolean {
  const { ts, project } = typed;
  const throwsOther = (node: Node): boolean => {
    const isRejection = ts.isCallExpression(node) && /\breject$/.test(node.expression.getText());
    const value = ts.isThrowStatement(node) ? node.expression : isRejection && node.arguments[0];
    return (value && !hasTextMessage(typed, value)) || (node.forEachChild(throwsOther) ?? false);
  };
  const isOwn = ({ fileName, text }: TypeScript.SourceFile): boolean =>
    !inPackages(fileName) && /\b(throw(?! new\b)|reject)\b/.test(text);
  if (!byProject.has(project))
    byProject.set(project, !project.program.getSourceFiles().filter(isOwn).some(throwsOther));
  return byProject.get(project) === true;
}

function hasTextMessage(typed: TypedFile, value: Node): boolean {
  const { ts, checker } = typed;
  if (ts.isParenthesizedExpression(value) || ts.isAsExpression(value))
    return hasTextMessage(typed, value.expression);
  if (ts.isBinaryExpression(value) && /^(\|\||\?\?)$/.test(value.operatorToken.getText()))
    return hasTextMessage(typed, value.left) && hasTextMessage(typed, value.right);
  if (ts.isNewExpression(value) || isPassedOn(typed, value)) return true;
  const type = checker.getNonNullableType(checker.getTypeAtLocation(value));
  if (type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown)) return false;
  const message = type.getProperty("message");
  const text = message && checker.getNonNullableType(checker.getTypeOfSymbolAtLocation(message, value));
  return !text || (text.flags & ts.TypeFlags.StringLike) !== 0;
}

/** What was caught, handed to a callback or returned as a call's `error` was made elsewhere. */
function isPassedOn(typed: TypedFile, value: Node): boolean {
  const { ts, checker } = typed;
  if (ts.isPropertyAccessExpression(value)) return value.name.text === "error";
  const declaration = ts.isIdentifier(value) && checker.getSymbolAtLocation(value)?.valueDeclaration;
  if (!declaration) return false;
  if (ts.isBindingElement(declaration))
    return (declaration.propertyName ?? declaration.name).getText() === "error";
  if (!ts.isVariableDeclaration(declaration)) return ts.isParameter(declaration);
  // A `let` without a value keeps the last error of a retry.
  const { initializer } = declaration;
  return !initializer || /^(new |null$)|\.error$/.test(initializer.getText());
}
