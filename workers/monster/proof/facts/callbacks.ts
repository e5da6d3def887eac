import path from "node:path";
import type { TSESTree } from "@typescript-eslint/utils";
import { textOf, type LintedFile } from "../linted-file.ts";
import { typeOf } from "./value-kinds.ts";
import { variableOf } from "./variables.ts";

/** The standard methods that take a callback. A library's method of such a name follows the same contract. */
const standardMethod =
  /^(then|catch|finally|forEach|map|flatMap|filter|find(Last)?(Index)?|some|every|reduce(Right)?|sort|toSorted|replace(All)?|addEventListener|on|once)$/;
const standardFunction = /^(set(Timeout|Interval|Immediate)|queueMicrotask|requestAnimationFrame|Promise)$/;

/** Whether a function is handed to code that only calls it, and neither constructs it nor reads its `length`. */
export function isPlainCallback(node: TSESTree.Node, file: LintedFile): boolean {
  const { parent } = node;
  if (isRouteHandler(node, file)) return true;
  // Vue's `@click="save"`.
  if (String(parent?.type) === "VExpressionContainer")
    return (parent?.parent as { key?: { name?: { name?: string } } }).key?.name?.name === "on";
  if (parent?.type === "JSXExpressionContainer")
    return parent.parent.type === "JSXAttribute" && /^on[A-Z]/.test(String(parent.parent.name.name));
  if (isHandler(node, file)) return true;
  if ((parent?.type !== "CallExpression" && parent?.type !== "NewExpression") || parent.callee === node)
    return false;
  const { callee } = parent;
  if (callee.type === "Identifier") return standardFunction.test(callee.name) && !variableOf(callee, file);
  if (callee.type !== "MemberExpression" || callee.computed) return false;
  const typed = typeOf(callee.property, file);
  const declarations = typed?.checker.getSymbolAtLocation(typed.node)?.declarations ?? [];
  if (declarations.length === 0)
    return standardMethod.test(callee.property.name) && !file.tracked.definesMethod(callee.property.name);
  return (
    standardMethod.test(callee.property.name) &&
    declarations.every((each) => each.getSourceFile().isDeclarationFile)
  );
}

/** Such as `socket.onopen = …`, or `onSuccess` among a hook's options. */
function isHandler(node: TSESTree.Node, file: LintedFile): boolean {
  const { parent } = node;
  if (parent?.type === "Property" && parent.value === node) {
    const call = parent.parent.parent;
    const isHook = call.type === "CallExpression" && /^use[A-Z]/.test(textOf(file, call.callee));
    return isHook && /^on[A-Z]/.test(textOf(file, parent.key));
  }
  if (
    parent?.type !== "AssignmentExpression" ||
    parent.right !== node ||
    parent.left.type !== "MemberExpression"
  )
    return false;
  const typed = typeOf(parent.left.property, file);
  const source = typed?.checker.getSymbolAtLocation(typed.node)?.valueDeclaration?.getSourceFile();
  return (
    /^on/.test(textOf(file, parent.left.property)) && /lib\.(dom|webworker)/.test(source?.fileName ?? "")
  );
}

/** Next.js and SvelteKit call what a route's file exports under the name of an HTTP method. A test may call it too. */
function isRouteHandler(node: TSESTree.Node, file: LintedFile): boolean {
  const holder = node.parent?.type === "VariableDeclarator" ? node.parent : node;
  const name = "id" in holder && holder.id?.type === "Identifier" ? holder.id : undefined;
  return (
    /^(route|\+server)\.[jt]s$/.test(path.basename(file.path)) &&
    /^(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)$/.test(name?.name ?? "") &&
    (holder === node ? holder.parent : holder.parent?.parent)?.type === "ExportNamedDeclaration" &&
    name !== undefined &&
    variableOf(name, file)?.references.every((each) => each.init) === true &&
    !file.tracked
      .sources()
      .some(
        ([, text]) =>
          text.includes(`${path.basename(path.dirname(file.path))}/${path.parse(file.path).name}`) &&
          /\b(import|require)\b.*\/(route|\+server)\b/.test(text),
      )
  );
}
