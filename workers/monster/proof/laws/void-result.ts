import type { TSESTree } from "@typescript-eslint/utils";
import { typeOf } from "../facts/value-kinds.ts";
import { variableOf } from "../facts/variables.ts";
import { textOf, type LintedFile } from "../linted-file.ts";
import type { Law } from "./law.ts";
import { callsImport } from "./unused/is-unused.ts";

/**
 * `() => call()` can become `() => { call(); }` where nobody takes the result, or there is none. The type `void`
 * is not enough, since a function of that type may return a promise that its caller awaits.
 */
export const voidResult: Law = (node, file) => {
  if (node.type !== "ArrowFunctionExpression" || node.body.type !== "CallExpression") return [];
  const { body } = node;
  const isBare = file.code?.getTokenBefore(body)?.value === "=>" && /^[\w$]/.test(textOf(file, body));
  if (!isBare || !(handlesElementEvent(node, file) || returnsNothing(body, file))) return [];
  return [[{ range: body.range, text: `{ ${textOf(file, body)}; }` }]];
};

function handlesElementEvent({ parent }: TSESTree.ArrowFunctionExpression, file: LintedFile): boolean {
  const attribute = parent.type === "JSXExpressionContainer" ? parent.parent : undefined;
  // Vue hands a handler's rejection to the app's error handler.
  const isVue = file.path.endsWith(".vue") || /\bdefineComponent\b|["']vue["']/.test(file.text);
  return (
    !isVue &&
    attribute?.type === "JSXAttribute" &&
    /^on[A-Z]/.test(textOf(file, attribute.name)) &&
    /^[a-z]+\d?$/.test(textOf(file, attribute.parent.name))
  );
}

/** A state's setter, or a standard function that is declared so. */
function returnsNothing(call: TSESTree.CallExpression, file: LintedFile): boolean {
  const { callee } = call;
  const variable = callee.type === "Identifier" ? variableOf(callee, file) : undefined;
  if (variable) {
    const [definition] = variable.defs;
    if (definition?.type !== "Variable" || definition.parent.kind !== "const") return false;
    const { id, init } = definition.node;
    const isSecond = id.type === "ArrayPattern" && id.elements[1] === definition.name;
    return isSecond && callsImport(init, "react", /^use(State|Reducer)$/, file);
  }
  const typed = typeOf(call, file);
  if (!typed?.ts.isCallExpression(typed.node) || !(typed.type.flags & typed.ts.TypeFlags.Void)) return false;
  const declaration = typed.checker.getResolvedSignature(typed.node)?.declaration;
  return (
    declaration !== undefined &&
    (typed.ts.isFunctionDeclaration(declaration) || typed.ts.isMethodSignature(declaration)) &&
    /\/lib\.(dom|webworker)\.d\.ts$|\/@types\/node\/.*(timers|console)\.d\.ts$/.test(
      declaration.getSourceFile().fileName,
    )
  );
}
