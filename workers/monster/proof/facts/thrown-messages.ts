import type TypeScript from "typescript";
import { inPackages } from "../../../../checkout/scan/places.ts";
import type { Project } from "../../types/project.ts";
import type { TypedFile } from "../../types/typed-file.ts";
import { wordPattern } from "../tracked-files.ts";

type Node = TypeScript.Node;

const byProject = new WeakMap<Project, boolean>();

/** Whether all that the project throws or rejects with has a string for its `message`, or none. A response's body may have a list. */
export function throwsOnlyTextMessages(typed: TypedFile): boolean {
  const { ts, project } = typed;
  const throwsOther = (node: Node): boolean => {
    if (ts.isClassLike(node) && /\bextends \w*Error\b[^]*Object\.assign\(this/.test(node.getText()))
      return true;
    const isRejection = ts.isCallExpression(node) && /\breject$/.test(node.expression.getText());
    const value = ts.isThrowStatement(node) ? node.expression : isRejection && node.arguments[0];
    return (value && !hasTextMessage(typed, value)) || (node.forEachChild(throwsOther) ?? false);
  };
  const isOwn = ({ fileName, text }: TypeScript.SourceFile): boolean =>
    !inPackages(fileName) && /\b(throw(?! new\b)|reject|assign)\b/.test(text);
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

const parses = /\.json\(|JSON\.parse|\.data\b/;

/** What was caught, handed to a callback or returned as a call's `error` was made elsewhere, unless it was parsed. */
function isPassedOn({ ts, checker }: TypedFile, value: Node): boolean {
  const isField = ts.isPropertyAccessExpression(value);
  if (isField && value.name.text !== "error") return false;
  let root = value;
  while (ts.isPropertyAccessExpression(root)) root = root.expression;
  const declared = ts.isIdentifier(root) && checker.getSymbolAtLocation(root)?.valueDeclaration;
  if (!declared || /data|body|json/i.test(value.getText())) return false;
  const holder = ts.isBindingElement(declared) ? ts.walkUpBindingElementsAndPatterns(declared) : declared;
  if (ts.isParameter(holder)) {
    const { parent: call } = holder.parent;
    return !(ts.isCallExpression(call) && parses.test(call.expression.getText()));
  }
  if (!ts.isVariableDeclaration(holder)) return false;
  const assignments = value
    .getSourceFile()
    .text.match(new RegExp(`${wordPattern(root.getText()).source} =.*`, "g"));
  if ([holder.getText(), ...(assignments ?? [])].some((text) => parses.test(text))) return false;
  if (ts.isBindingElement(declared)) return (declared.propertyName ?? declared.name).getText() === "error";
  // A `let` without a value keeps the last error of a retry.
  return isField || !holder.initializer || /^(new |null$)|\.error$/.test(holder.initializer.getText());
}
