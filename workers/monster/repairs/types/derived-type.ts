import type TypeScript from "typescript";
import { inPackages } from "../../../../checkout/scan/places.ts";
import { hasShape } from "../../types/holds-any.ts";
import type { TypedFile } from "../../types/typed-file.ts";
import { isState } from "./hook-values.ts";
import { resolved } from "./references.ts";
import { TypeNames } from "./type-names.ts";
import { MOST_CHARACTERS, quoted, typeText, type TypeText } from "./type-text.ts";

type Node = TypeScript.Node;
type Type = TypeScript.Type;

interface Derived extends TypeText {
  type: Type;
}

const MOST_NAMES = 30;
const MOST_DERIVED = 300;

/**
 * A type by its name, or else the shorter of its members written out and a reference to where it comes from, such
 * as `Order["status"]` or `(typeof rows)[number]`. The search for a reference starts at the `origins`.
 */
export function bestText(
  typed: TypedFile,
  type: Type,
  place: Node,
  origins: readonly Node[],
): TypeText | undefined {
  const written = typeText(typed, [type], place);
  // A timer has another type in a browser than in Node.
  const timer =
    written?.text.startsWith("NodeJS.") && /^set(Timeout|Interval)\b/.exec(origins[0]?.getText() ?? "");
  if (timer) return { text: `ReturnType<typeof ${timer[0]}>`, imports: [] };
  if (written && !/[{"']/.test(written.text)) return written;
  const alias = written
    ? undefined
    : (aliasBeside(typed, type, place, origins) ?? pathTo(typed, type, place));
  if (alias) return alias;
  const derived = hasShape(typed, type) ? derivedText(typed, type, place, origins) : undefined;
  return derived && derived.text.length < (written?.text.length ?? Infinity) ? derived : written;
}

/** The name that a module has for the type of a value that it exports, as an icon library has for its icons. */
function aliasBeside(
  typed: TypedFile,
  type: Type,
  place: Node,
  [origin]: readonly Node[],
): TypeText | undefined {
  const { ts, checker } = typed;
  const imported = origin && checker.getSymbolAtLocation(origin)?.declarations?.[0];
  const from = ts.findAncestor(imported, ts.isImportDeclaration)?.moduleSpecifier;
  const module = from && checker.getSymbolAtLocation(from);
  const [only, ...others] = (module ? checker.getExportsOfModule(module) : [])
    .flatMap((each) => resolved(typed, each) ?? [])
    .filter(({ flags }) => flags & ts.SymbolFlags.TypeAlias)
    .map((each) => checker.getDeclaredTypeOfSymbol(each))
    .filter((each) => each.symbol && each.symbol === type.symbol && isSameAs(typed, each, type));
  return only && others.length === 0 ? typeText(typed, [only], place) : undefined;
}

/** Where a schema declares an object's properties, such as `Database["tables"]["orders"]`. A query's result copies them. */
function pathTo(typed: TypedFile, type: Type, place: Node): TypeText | undefined {
  const { ts, checker } = typed;
  const literal = type.getProperties()[0]?.declarations?.[0]?.parent;
  if (!literal || !ts.isTypeLiteralNode(literal) || inPackages(literal.getSourceFile().fileName))
    return undefined;
  const declared = checker.getTypeAtLocation(literal);
  if (declared.getProperties().length !== type.getProperties().length || !isSameAs(typed, declared, type))
    return undefined;
  const row = rowName(typed, literal, place);
  if (row) return row;
  let [keys, member] = ["", literal.parent];
  for (
    ;
    ts.isPropertySignature(member) && ts.isIdentifier(member.name) && !member.questionToken;
    member = member.parent.parent
  ) {
    keys = `[${quoted(typed, member.name.text)}]${keys}`;
    const owner = ownerOf(typed, member);
    const [root] = owner ? byName(typed, owner, place) : [];
    if (root)
      return root.text.length + keys.length <= MOST_CHARACTERS
        ? { ...root, text: root.text + keys }
        : undefined;
  }
  return undefined;
}

/** Supabase generates `Tables<"orders">` as the name of `Database["public"]["Tables"]["orders"]["Row"]`. */
function rowName(typed: TypedFile, literal: Node, place: Node): TypeText | undefined {
  const { ts, checker } = typed;
  const keys: string[] = [];
  for (let member = literal.parent; ts.isPropertySignature(member); member = member.parent.parent)
    keys.unshift(member.name.getText());
  const [, table] = /^public,Tables,(\w+),Row$/.exec(keys.join()) ?? [];
  const module = checker.getSymbolAtLocation(literal.getSourceFile());
  const alias = table && module && checker.tryGetMemberInModuleExports("Tables", module);
  if (!alias || !/\bRow: infer\b/.test(alias.declarations?.[0]?.getText() ?? "")) return undefined;
  const names = new TypeNames(typed, place);
  const name = names.of(alias);
  return name ? { text: `${name}<${quoted(typed, table)}>`, imports: names.imports } : undefined;
}

const isSameAs = ({ checker }: TypedFile, one: Type, other: Type): boolean =>
  checker.isTypeAssignableTo(one, other) && checker.isTypeAssignableTo(other, one);

function derivedText(
  typed: TypedFile,
  wanted: Type,
  place: Node,
  origins: readonly Node[],
): TypeText | undefined {
  const names = namesBehind(typed, origins);
  const keys = new Set(names.map(({ text }) => text));
  const all = names.flatMap((name) => rootsAt(typed, name, place));
  const seen = new Set(all.map(({ text }) => text));
  for (const each of all) {
    if (all.length > MOST_DERIVED) break;
    for (const next of stepsFrom(typed, each, keys).flatMap((step) => [
      ...byName(typed, step.type, place),
      step,
    ]))
      if (next.text.length <= MOST_CHARACTERS && seen.size < seen.add(next.text).size) all.push(next);
  }
  // A union is made anew each time that its missing values are taken out.
  const isWanted = ({ type }: Derived): boolean =>
    type === wanted || (type.isUnion() && wanted.isUnion() && isSameAs(typed, type, wanted));
  return all.filter(isWanted).sort((a, b) => a.text.length - b.text.length)[0];
}

/** The names in these expressions, and in those that their variables take a value from. */
function namesBehind({ ts, checker }: TypedFile, origins: readonly Node[]): TypeScript.Identifier[] {
  const names = new Set<TypeScript.Identifier>();
  const collect = (node: Node): void => {
    if (ts.isIdentifier(node)) names.add(node);
    else if (!ts.isBlock(node) && !ts.isTypeNode(node)) node.forEachChild(collect);
  };
  origins.forEach(collect);
  for (const name of names) {
    if (names.size > MOST_NAMES) break;
    const declared = checker.getSymbolAtLocation(name)?.valueDeclaration;
    const root =
      declared && ts.isBindingElement(declared) ? ts.walkUpBindingElementsAndPatterns(declared) : declared;
    if (root && ts.isVariableDeclaration(root)) {
      const loop = root.parent.parent;
      collect(root);
      if (ts.isForOfStatement(loop)) collect(loop.expression);
    } else if (root && ts.isParameter(root) && ts.isCallExpression(root.parent.parent)) {
      collect(root.parent.parent.expression);
    }
  }
  return [...names].slice(0, MOST_NAMES * 2);
}

/** What can be written at the place for a name: its type's name, `typeof` it, and what it returns. */
function rootsAt(typed: TypedFile, name: TypeScript.Identifier, place: Node): Derived[] {
  const { ts, checker, source } = typed;
  const symbol = checker.getSymbolAtLocation(name);
  const declaration = symbol?.declarations?.[0];
  if (!symbol || !declaration) return [];
  const type = checker.getTypeOfSymbolAtLocation(symbol, place);
  const { parent } = name;
  const isKey = ts.isPropertyAssignment(parent) && parent.name === name;
  const owner = isKey
    ? checker.getContextualType(parent.parent)
    : ts.isPropertySignature(declaration) && ownerOf(typed, declaration);
  const roots = [type, ...(owner ? [owner] : [])].flatMap((each) => byName(typed, each, place));
  const isVisible =
    checker.resolveName(name.text, place, ts.SymbolFlags.Value, true)?.declarations?.[0] === declaration;
  // A type that rests on a later declaration is hard to follow, but a component's states come before its data.
  const isTooLate =
    declaration.end > place.pos && !(ts.isCallExpression(place.parent) && isState(place.parent));
  if (!isVisible || declaration.getSourceFile() !== source || isTooLate) return roots;
  const query = `typeof ${name.text}`;
  const [signature, ...others] = type.getCallSignatures();
  if (!signature) return [...roots, { text: query, type, imports: [] }];
  if (others.length > 0 || signature.typeParameters) return roots;
  const result = signature.getReturnType();
  const awaited = checker.getAwaitedType(result) ?? result;
  const text = awaited === result ? `ReturnType<${query}>` : `Awaited<ReturnType<${query}>>`;
  return [...roots, { text, type: awaited, imports: [] }];
}

function byName(typed: TypedFile, whole: Type, place: Node): Derived[] {
  const type = typed.checker.getNonNullableType(whole);
  const written = typeText(typed, [type], place);
  return written && /^[A-Z][\w$]*$/.test(written.text) ? [{ ...written, type }] : [];
}

function ownerOf({ ts, checker }: TypedFile, { parent }: TypeScript.PropertySignature): Type | undefined {
  const declaration = ts.isTypeLiteralNode(parent) ? parent.parent : parent;
  const isNamed = ts.isInterfaceDeclaration(declaration) || ts.isTypeAliasDeclaration(declaration);
  return isNamed ? checker.getTypeAtLocation(declaration.name) : undefined;
}

function stepsFrom(typed: TypedFile, { text, type, imports }: Derived, keys: ReadonlySet<string>): Derived[] {
  const { ts, checker, source } = typed;
  const present = checker.getNonNullableType(type);
  const isNullable =
    type.isUnion() && type.types.some(({ flags }) => flags & (ts.TypeFlags.Null | ts.TypeFlags.Undefined));
  if (isNullable) return [{ text: `NonNullable<${text}>`, type: present, imports }];
  if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) return [];
  const isQuery = /^typeof [\w$.]+$/.test(text);
  const element = type.getNumberIndexType();
  if (element) return [{ text: `${isQuery ? `(${text})` : text}[number]`, type: element, imports }];
  return [...keys].flatMap((key) => {
    const property = type.getProperty(key);
    if (!property) return [];
    const step = isQuery ? `.${key}` : `[${quoted(typed, key)}]`;
    return { text: text + step, type: checker.getTypeOfSymbolAtLocation(property, source), imports };
  });
}
