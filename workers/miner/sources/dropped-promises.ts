// A promise that nothing waits for does harm if later code relies on its work, or on catching its failure.
// Elsewhere it is mostly meant to run in the background.
import { ancestorsOf, importOf, isCallable, isCaught, nameOf, type Node } from "../rule/helpers.ts";
import { endOf, link, startOf } from "../syntax/nodes.ts";
import type { ParsedFile } from "../syntax/parse.ts";
import { select } from "../syntax/selector.ts";
import type { MiningContext } from "./source.ts";

const ownerOf = (node: Node): Node | undefined => ancestorsOf(node).find(isCallable);

const functionNameOf = (owner: Node | undefined): string | undefined =>
  [owner, owner?.parent]
    .map((one) => one && nameOf("id" in one ? one.id : "key" in one ? one.key : one))
    .find(Boolean);

/** Whether the function `name` awaits mostly inside `try`, and passes no failure on. */
export function catchesOwnErrors(file: ParsedFile | undefined, name: string | undefined): boolean {
  if (!file || !name) return false;
  const isInFunction = (node: Node): boolean => functionNameOf(ownerOf(node)) === name;
  const own = (selector: string): Node[] => select(file, selector).filter(isInFunction);
  const awaits = own("AwaitExpression");
  return (
    awaits.filter(isCaught).length > awaits.length / 2 &&
    own("ThrowStatement").every(isCaught) &&
    // A returned promise rejects past any `catch` around it.
    own("ReturnStatement > CallExpression").length === 0
  );
}

/** Whether it matters that nothing waits for `node`. */
export function isMissed(node: Node, file: ParsedFile, context: MiningContext): boolean {
  const owner = ownerOf(node);
  const reliesOnIt = (later: Node): boolean => startOf(later) >= endOf(node) && ownerOf(later) === owner;
  const steps =
    "AwaitExpression, ReturnStatement[argument]:not([argument.params]), MemberExpression[object.name='res']";
  return (
    select(file, steps).some(reliesOnIt) ||
    isAwaited(owner, file, context) ||
    (isCaught(node) &&
      link(node).some(
        (one) => one.type === "AwaitExpression" && !isCaught(one) && canReject(one.argument, file, context),
      ))
  );
}

function isAwaited(owner: Node | undefined, { path }: ParsedFile, { tree }: MiningContext): boolean {
  const name = functionNameOf(owner);
  if (!owner || !name) return false;
  // Other files cannot call a function that is local to another, so theirs is a namesake.
  const isLocal = ownerOf(owner) !== undefined && owner.parent?.type !== "Property";
  const awaited = new RegExp(`\\bawait ([\\w$.]+\\.)?${name.replaceAll("$", "\\$")}\\(`);
  return (isLocal ? [path] : tree.containing([name, "await"])).some((file) => awaited.test(tree.text(file)));
}

function canReject(promise: Node, file: ParsedFile, { tree, modules }: MiningContext): boolean {
  if (promise.type !== "CallExpression") return true;
  const { callee } = promise;
  if (nameOf(callee) === "catch") return false;
  const imported = importOf(callee, file.context);
  if (!imported) return !catchesOwnErrors(file, nameOf(callee));
  const home = modules.resolve(file.path, imported.source);
  return !home || !catchesOwnErrors(tree.parse(home), imported.name === "*" ? nameOf(callee) : imported.name);
}
