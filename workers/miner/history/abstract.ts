import { isBuiltin } from "node:module";
import type { Edit, Filling, Origin } from "../convention.ts";
import { factoryOf, importOf, isCallable, isFunction, nameOf, type Node } from "../rule/helpers.ts";
import { link } from "../syntax/nodes.ts";
import { importOrigin, isBuiltInGlobal, originOf } from "../syntax/origin.ts";
import { isSameCode, squeeze, type ParsedFile } from "../syntax/parse.ts";
import {
  ALL_ARGUMENTS,
  flatten,
  holeName,
  MOST_HOLES,
  isHoleName,
  print,
  term,
  toTerm,
  type Term,
} from "../syntax/term.ts";

export type Call = Extract<Node, { type: "CallExpression" | "NewExpression" }>;

export const isCall = (node: Node | undefined): node is Call =>
  node?.type === "CallExpression" || node?.type === "NewExpression";

/** One version of an edited expression. */
export interface Side {
  node: Node;
  file: ParsedFile;
}

export const codeOf = ({ node, file }: Side): string => file.context.sourceCode.getText(node);

const MOST_NODES = 60;
const LONGEST_COMPARED = 400;
const isCallee = (node: Node): boolean => isCall(node.parent) && node.parent.callee === node;
const isReceiver = (node: Node): boolean =>
  node.parent?.type === "MemberExpression" && node.parent.object === node;
const isKey = (node: Node): boolean => node.type === "Property" || node.type === "SpreadElement";

/**
 * Turns two versions of an expression into patterns. What the edit carried over becomes a hole; what it
 * called, took away or brought in stays as written. `kept` pairs parts that are one hole despite inner edits.
 * `earlier` holds one file's changes of callee: a sweep repeats a few of them hundreds of times.
 */
export function abstractEdit(
  before: Side,
  after: Side,
  kept: [Node, Node][],
  earlier: CalleeChanges,
): Edit | undefined {
  const [old, now] = [before.node, after.node];
  if (!isCall(old) || !isCall(now) || !hasSameArguments(before, after, kept))
    return rewriteOf(before, after, kept);
  const key = [
    old.type,
    now.type,
    codeOf({ ...before, node: old.callee }),
    codeOf({ ...after, node: now.callee }),
  ].join("\0");
  if (!earlier.has(key)) earlier.set(key, rewriteOf(before, after, kept));
  const edit = earlier.get(key);
  return edit && { ...edit, fillings: { ...edit.fillings, [ALL_ARGUMENTS]: argumentsOf(old, before.file) } };
}

export type CalleeChanges = Map<string, Edit | undefined>;

function rewriteOf(before: Side, after: Side, kept: [Node, Node][]): Edit | undefined {
  const found = abstract(before, after, kept);
  if (!found || !isChangeOfForm(found.old, found.now, found.from)) return undefined;
  const { old, now, ...rest } = found;
  return { ...rest, change: { shape: "rewrite", before: print(old), after: print(now) } };
}

/** A call, whatever its arguments. */
export function abstractCall(
  call: Side & { node: Call },
): (Omit<Edit, "change"> & { pattern: string }) | undefined {
  const found = abstract(
    call,
    call,
    call.node.arguments.map((node) => [node, node]),
  );
  return found && { from: found.from, to: found.to, fillings: found.fillings, pattern: print(found.old) };
}

/** A changed literal is no convention, unless it is a keyword given to Node, as in `createHash("md5")`. */
function isChangeOfForm(old: Term, now: Term, from: Edit["from"]): boolean {
  const [oldParts, newParts] = [flatten(old), flatten(now)];
  const changed = oldParts.flatMap((part, index) => {
    const other = newParts[index];
    return part.kind === other?.kind && part.text === other.text ? [] : [part, other];
  });
  if (old.kind === "hole") return false;
  if (oldParts.length !== newParts.length || changed.some((part) => part?.kind !== "literal")) return true;
  const isPlatform = Object.values(from).some(
    (origin) => origin.kind === "import" && isBuiltin(origin.source),
  );
  return (
    isPlatform && changed.length === 2 && changed.every((part) => /^"[a-z][a-z\d-]*"$/.test(part?.text ?? ""))
  );
}

function abstract(
  before: Side,
  after: Side,
  kept: [Node, Node][],
): (Omit<Edit, "change"> & { old: Term; now: Term }) | undefined {
  const sharesArguments = isCall(before.node) && isCall(after.node) && hasSameArguments(before, after, kept);
  const isKept = (node: Node): boolean => kept.some((pair) => pair.includes(node));
  const [oldParts, newParts] = [link(before.node, isKept), link(after.node, isKept)];
  if (Math.max(oldParts.length, newParts.length) > MOST_NODES) return undefined;
  const codes = new Map<Node, string>();
  const shortCode = (node: Node, file: ParsedFile): string => {
    if (!codes.has(node)) codes.set(node, squeeze(codeOf({ node, file }).slice(0, LONGEST_COMPARED)));
    return codes.get(node) ?? "";
  };
  const carried = new Set(
    newParts
      .filter((node) => node !== after.node && !isKey(node) && !isKept(node))
      .map((node) => shortCode(node, after.file)),
  );
  const holes = new Map<string | Node, Term>();
  const fillings: Record<string, Filling> = {};

  const openHole = (node: Node): Term | undefined => {
    const code = shortCode(node, before.file);
    const twin = kept.find(([old]) => old === node)?.[1];
    const isParameter = node.type === "Identifier" && isParameterWithin(node.name, node, before.node);
    const isCarried = (): boolean =>
      carried.has(code) || kept.some(([old]) => shortCode(old, before.file) === code);
    const couldVary = (): boolean => !isCallee(node) && !isKey(node) && !isFixedName({ ...before, node });
    if (!twin && !isParameter && !(isCarried() && couldVary())) return undefined;
    const hole = holes.get(code) ?? term("hole", holeName(Object.keys(fillings).length));
    holes.set(code, hole).set(twin ?? code, hole);
    fillings[hole.text] ??= fillingOf({ ...before, node });
    return hole;
  };
  const knownHole = (node: Node): Term | undefined =>
    holes.get(node) ?? (isKey(node) ? undefined : holes.get(shortCode(node, after.file)));

  const keepsCallee =
    isCall(before.node) &&
    isCall(after.node) &&
    isSameCode(
      codeOf({ ...before, node: before.node.callee }),
      codeOf({ ...after, node: after.node.callee }),
    );
  const old = patternOf(before, openHole, sharesArguments, keepsCallee);
  const now = patternOf(after, knownHole, sharesArguments, keepsCallee);
  if (!old || !now || Object.keys(fillings).length > MOST_HOLES) return undefined;
  // An old form that names a local variable is no convention: the variable was renamed or replaced.
  if (Object.values(old.origins).some(({ kind }) => kind === "local")) return undefined;
  if (sharesArguments && isCall(before.node)) {
    fillings[ALL_ARGUMENTS] = argumentsOf(before.node, before.file);
  }
  return { old: old.term, now: now.term, from: old.origins, to: now.origins, fillings };
}

function patternOf(
  side: Side,
  holeFor: (node: Node) => Term | undefined,
  sharesArguments: boolean,
  keepsCallee: boolean,
): { term: Term; origins: Record<string, Origin> } | undefined {
  const origins: Record<string, Origin> = {};
  let clashes = false;
  const replace = (node: Node): Term | undefined => {
    // `http.createServer` and `createServer` are one function, whichever way a file imports it.
    const imported =
      keepsCallee && node.parent === side.node && isCallee(node) && importOf(node, side.file.context);
    if (imported && imported.name !== "*" && /^\w+$/.test(imported.name)) {
      origins[imported.name] = importOrigin(side.file.path, imported.source, imported.name);
      return term("name", imported.name);
    }
    const hole = node === side.node && node.type !== "Identifier" ? undefined : holeFor(node);
    if (!hole && node.type === "Identifier") {
      origins[node.name] = originOf(node, side.file);
      clashes ||= isHoleName(node.name) || node.name === "__proto__";
    }
    return hole;
  };
  const { node } = side;
  const callee = sharesArguments && isCall(node) ? toTerm(node.callee, replace) : undefined;
  const whole = sharesArguments
    ? callee &&
      term(node.type === "NewExpression" ? "new" : "call", "", [callee, term("rest", ALL_ARGUMENTS)])
    : toTerm(node, replace);
  return whole && !clashes ? { term: whole, origins } : undefined;
}

function hasSameArguments(before: Side, after: Side, kept: [Node, Node][]): boolean {
  const [old, now] = [(before.node as Call).arguments, (after.node as Call).arguments];
  // In `a.close.bind(a)`, the argument is part of the pattern.
  const callee = codeOf({ ...before, node: (before.node as Call).callee });
  if (before.node !== after.node && old.some((node) => callee.startsWith(`${codeOf({ ...before, node })}.`)))
    return false;
  return (
    old.length === now.length &&
    old.every((node, index) => kept.some(([a, b]) => a === node && b === now[index]))
  );
}

/** A receiver that is imported or built in, such as `fs.promises`, identifies the API and is never a hole. */
function isFixedName({ node, file }: Side): boolean {
  let root = node;
  while (root.type === "MemberExpression") root = root.object;
  if (root.type === "MetaProperty") return true;
  if (root.type !== "Identifier" || !isReceiver(node)) return false;
  const { kind } = originOf(root, file);
  return kind === "import" || (kind === "global" && isBuiltInGlobal(root.name));
}

function isParameterWithin(name: string, node: Node, root: Node): boolean {
  if (node.type === "ArrowFunctionExpression" && node.params.some((param) => nameOf(param) === name))
    return true;
  return node !== root && node.parent !== undefined && isParameterWithin(name, node.parent, root);
}

function argumentsOf(call: Call, file: ParsedFile): Filling {
  return { text: call.arguments.map((node) => exampleTextOf({ node, file })).join(", ") };
}

function exampleTextOf(side: Side): string {
  const { node } = side;
  const code = codeOf(side);
  const isShort = code.length <= 60 && !/[\n\r]|\b(await|yield|super|as)\b|[#<]|\w!/.test(code);
  const standIn = isCallable(node) ? "() => {}" : node.type === "ObjectExpression" ? "{}" : "value";
  return isShort && node.type !== "SequenceExpression" ? code : standIn;
}

function fillingOf(side: Side): Filling {
  const { node, file } = side;
  const text = exampleTextOf(side);
  if (isReceiver(node)) return { text, name: nameOf(node), factory: factoryOf(node, file.context) };
  if (node.type === "Literal") return { text, kind: "literal" };
  return isFunction(node, file.context) ? { text, kind: "function" } : { text };
}
