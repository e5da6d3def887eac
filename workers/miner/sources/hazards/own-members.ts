import { isCallable, nameOf, type Node } from "../../rule/helpers.ts";
import { attribute, select } from "../../syntax/selector.ts";
import type { Tree } from "../../tree/tree.ts";

/** Whether a call or read may be of one of the repository's own members, which only shares a built-in's name. */
export function mayBeOwnMember(node: Node, tree: Tree): boolean {
  const member = node.type === "CallExpression" ? node.callee : node;
  // A call in the place of a callback is a mistake whatever it calls.
  if (member.type !== "MemberExpression" || node.parent?.type === "CallExpression") return false;
  if (member.object.type === "ThisExpression" || member.object.type === "Super") return true;
  // An own method that takes a callback, such as `forEach`, usually treats it as the built-in one does.
  const [first] = node.type === "CallExpression" ? node.arguments : [];
  const name = nameOf(member);
  return name !== undefined && !(first && isCallable(first)) && declares(tree, name);
}

function declares(tree: Tree, name: string): boolean {
  const key = attribute("key.name", name);
  const declarations = [
    `MethodDefinition${key}`,
    `PropertyDefinition${key}`,
    `Property${key}[value.type=/Function/]`,
    `AssignmentExpression${attribute("left.property.name", name)}[right.type=/Function/]`,
  ].join(", ");
  const isNamed = new RegExp(String.raw`(?<![.\w])${name}\s*[(<:=]|\.${name}\s*=`);
  return tree.containing([name]).some((path) => {
    const file = isNamed.test(tree.text(path)) ? tree.parse(path) : undefined;
    return file !== undefined && select(file, declarations).length > 0;
  });
}
