import type { Edit, OptionChange } from "../convention.ts";
import { isCallable, isCaught, nameOf, specifierOf, stringOf, type Node } from "../rule/helpers.ts";
import { childAt, childKeys, link } from "../syntax/nodes.ts";
import { isSameCode, type ParsedFile } from "../syntax/parse.ts";
import { abstractCall, abstractEdit, codeOf, isCall, type Call, type CalleeChanges } from "./abstract.ts";
import { align, zip } from "./align.ts";
import { attributeEdits, optionChanges } from "./keys.ts";

/** Beyond this many characters, a changed expression is new code and not a rewrite of the old. */
const LONGEST_REWRITE = 400;

/** The edits between two versions of a file that could be instances of a convention. */
export function editsBetween(before: ParsedFile, after: ParsedFile): Edit[] {
  const comparison = new Comparison(before, after);
  comparison.compare(before.program, after.program);
  return comparison.edits;
}

class Comparison {
  readonly edits: Edit[] = [];
  private readonly calleeChanges: CalleeChanges = new Map();

  constructor(
    private readonly before: ParsedFile,
    private readonly after: ParsedFile,
  ) {}

  private readonly oldCode = (node: Node): string => codeOf({ node, file: this.before });
  private readonly newCode = (node: Node): string => codeOf({ node, file: this.after });

  private isSame(old: Node, now: Node): boolean {
    return isSameCode(this.oldCode(old), this.newCode(now));
  }

  compare(old: Node, now: Node): void {
    if (this.oldCode(old) === this.newCode(now)) return;
    // Parents are set on the way down, since most of a file is never visited.
    adoptChildren(old);
    adoptChildren(now);
    if (old.type === "ChainExpression") return this.compare(old.expression, now);
    if (now.type === "ChainExpression") return this.compare(old, now.expression);
    if (now.type === "AwaitExpression" && isCall(old)) {
      if (isCall(now.argument) && this.isSame(old.callee, now.argument.callee))
        this.guard(old, { shape: "await" });
      return this.compare(old, now.argument);
    }
    const [oldSource, newSource] = [stringOf(specifierOf(old)), stringOf(specifierOf(now))];
    if (oldSource && newSource) return this.specifier(old, now, oldSource, newSource);
    if (isCall(old) && isCall(now)) return this.calls(old, now);
    if (old.type === "MemberExpression" && now.type === "MemberExpression" && nameOf(old) !== nameOf(now)) {
      return this.rewrite(old, now);
    }
    if (old.type === "JSXOpeningElement" && now.type === "JSXOpeningElement") {
      this.edits.push(...attributeEdits(old, now, this.before, this.after));
    }
    if (old.type === "BinaryExpression" && now.type === "BinaryExpression") this.rewrite(old, now);
    if (old.type === now.type) return this.children(old, now);
    if (isCallable(old) && isCallable(now) && "body" in old && "body" in now && old.body && now.body) {
      return this.compare(old.body as Node, now.body as Node);
    }
    if (/Expression$|^Identifier$/.test(old.type) && now.type.endsWith("Expression")) this.rewrite(old, now);
  }

  private children(old: Node, now: Node): void {
    for (const key of childKeys(old)) {
      const [a, b] = [childAt(old, key), childAt(now, key)];
      if (!a || !b) continue;
      if (!Array.isArray(a) && !Array.isArray(b)) this.compare(a, b);
      else if (Array.isArray(a) && Array.isArray(b)) this.lists(a.filter(isPresent), b.filter(isPresent));
    }
  }

  private lists(old: Node[], now: Node[]): void {
    const { pairs, added } = align(old, now, this.oldCode, this.newCode);
    for (const [a, b] of pairs) {
      const next = added.length > 0 && b.type === "VariableDeclaration" ? now[now.indexOf(b) + 1] : undefined;
      if (next && added.includes(next)) this.check(a, b, next);
      this.compare(a, b);
    }
    for (const statement of now) {
      if (statement.type !== "TryStatement" || !statement.handler) continue;
      if (!pairs.some(([a, b]) => b === statement && a.type === b.type)) this.wrapped(old, statement.block);
    }
  }

  private calls(old: Call, now: Call): void {
    const isSameCallee = old.type === now.type && this.isSame(old.callee, now.callee);
    const { pairs } =
      old.arguments.length === now.arguments.length
        ? { pairs: zip(old.arguments, now.arguments) }
        : align(old.arguments, now.arguments, this.oldCode, this.newCode);
    const hasOwnEdit = (a: Node, b: Node): boolean =>
      isSameCallee && a.type !== "Literal" && !this.newCode(b).includes(this.oldCode(a));
    const kept = pairs.filter(([a, b]) => isEditWithin(a, b) || this.isSame(a, b) || hasOwnEdit(a, b));
    const keepsArguments = kept.length === old.arguments.length && kept.length === now.arguments.length;

    const isChained = !isSameCallee && isLaterInChain(old, now);
    if (isChained) this.compare(old.callee, now.callee);
    else if (!isSameCallee || !keepsArguments) this.rewrite(old, now, kept);
    else for (const change of optionChanges(old, now, this.before, this.after)) this.guard(old, change);
    for (const [a, b] of isSameCallee || isChained ? pairs : kept) this.compare(a, b);
  }

  private rewrite(old: Node, now: Node, kept: [Node, Node][] = []): void {
    const keptLength = kept.reduce((sum, [, node]) => sum + this.newCode(node).length, 0);
    if (this.newCode(now).length - keptLength > LONGEST_REWRITE) return;
    const edit = abstractEdit(
      { node: old, file: this.before },
      { node: now, file: this.after },
      kept,
      this.calleeChanges,
    );
    if (edit) this.edits.push(edit);
  }

  private guard(
    call: Call,
    how: { shape: "await" | "try" } | { shape: "check"; property?: string } | Omit<OptionChange, "before">,
  ): void {
    const found = abstractCall({ node: call, file: this.before });
    if (!found) return;
    const { pattern, ...rest } = found;
    this.edits.push({ ...rest, change: { ...how, before: pattern } });
  }

  /** The calls that a new `try` block took in. */
  private wrapped(old: Node[], block: Node): void {
    const calls = link(block).filter(isCall);
    if (calls.length > 4) return;
    const wanted = new Set(calls.map(this.newCode));

    for (const call of old.flatMap((node) => link(node)).filter(isCall)) {
      if (!isCaught(call) && wanted.delete(this.oldCode(call))) this.guard(call, { shape: "try" });
    }
  }

  /** `const a = f()`, newly followed by `if (!a)` or `if (!a.ok)`. */
  private check(old: Node, now: Node, next: Node): void {
    if (next.type !== "IfStatement" || old.type !== "VariableDeclaration" || !this.isSame(old, now)) return;
    link(old);
    const { id, init } = old.declarations[0];
    const call = init?.type === "AwaitExpression" ? init.argument : (init ?? undefined);
    const use = link(next.test).find((node) => node.type === "Identifier" && node.name === nameOf(id));
    if (!isCall(call) || !use) return;
    const isRead = use.parent?.type === "MemberExpression" && use.parent.object === use;
    this.guard(call, { shape: "check", property: isRead ? nameOf(use.parent) : undefined });
  }

  private specifier(old: Node, now: Node, before: string, after: string): void {
    // A relative specifier changes because a file moved.
    if (before === after || before.startsWith(".") || after.startsWith(".")) return;
    const names = "specifiers" in old && "specifiers" in now ? [old.specifiers, now.specifiers] : [];
    const [oldNames = [], newNames = []] = names.map((list) => list.map((one) => nameOf(one.local)));
    if (oldNames.length > 0 && !oldNames.some((name) => newNames.includes(name))) return;
    this.edits.push({ change: { shape: "specifier", before, after }, from: {}, to: {}, fillings: {} });
  }
}

const isPresent = (node: Node | null): node is Node => node !== null;

const adoptChildren = (parent: Node): void => void link(parent, (node) => node !== parent);

/** A function or an object with changed contents is still the same argument. */
const isEditWithin = (old: Node, now: Node): boolean =>
  (isCallable(old) && isCallable(now)) || (old.type === "ObjectExpression" && now.type === old.type);

/** `a().then(f)` became `b().then(f)`: the edit is in the receiver. */
function isLaterInChain(old: Call, now: Call): boolean {
  const [a, b] = [old.callee, now.callee];
  return (
    a.type === "MemberExpression" &&
    b.type === "MemberExpression" &&
    nameOf(a) === nameOf(b) &&
    isCall(a.object)
  );
}
