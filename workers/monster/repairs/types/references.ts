import path from "node:path";
import type TypeScript from "typescript";
import { firstIndex } from "../../../first-index.ts";
import { dependentsOf } from "../../types/importers.ts";
import { compilerPath } from "../../types/project.ts";
import type { TypedFile } from "../../types/typed-file.ts";

type Node = TypeScript.Node;

interface Names {
  byText: Map<string, TypeScript.MemberName[]>;
  /** Imports under a name of the importer's choosing. */
  renamed: TypeScript.MemberName[];
}

/** A file that has not changed keeps its tree from one program to the next. */
const namesBySource = new WeakMap<TypeScript.SourceFile, Names>();

/** The places that name what this name declares. For a property, these include the keys that give it a value. */
export function referencesTo(typed: TypedFile, name: Node): TypeScript.MemberName[] {
  const { ts } = typed;
  if (!ts.isMemberName(name)) return [];
  const declaration = name.parent;
  const isProperty = ts.isTypeElement(declaration) || ts.isClassElement(declaration);
  const refers = (other: TypeScript.MemberName): boolean =>
    other !== name &&
    symbolsAt(typed, other, isProperty).some((symbol) =>
      symbol?.declarations?.some((each) => each === declaration),
    );
  // A file can have thousands of locals of one name. A `var` reaches beyond its block, but not its function.
  const isLocal = !isProperty && !ts.isParameterPropertyDeclaration(declaration, declaration.parent);
  const scope = isLocal ? ts.findAncestor(declaration.parent, ts.isFunctionLike) : undefined;
  const sources = scope ? [scope.getSourceFile()] : sourcesThatSee(typed, declaration, isProperty);
  return sources.flatMap((source) => {
    const { byText, renamed } = namesIn(typed, source);
    const aliases = isProperty || source === name.getSourceFile() ? [] : renamed.filter(refers);
    return [...new Set([name, ...aliases].map(({ text }) => text))]
      .flatMap((text) => namesWithin(byText.get(text) ?? [], scope))
      .filter((other) => !ts.findAncestor(other, ts.isImportDeclaration) && refers(other));
  });
}

function namesWithin(names: TypeScript.MemberName[], scope: Node | undefined): TypeScript.MemberName[] {
  const after = (offset: number): number => firstIndex(names, ({ end }) => end > offset);
  return scope ? names.slice(after(scope.pos), after(scope.end)) : names;
}

export function resolved(
  { ts, checker }: TypedFile,
  symbol?: TypeScript.Symbol,
): TypeScript.Symbol | undefined {
  return symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
}

export function topStatementOf({ ts }: TypedFile, node: Node): Node {
  return ts.findAncestor(node, ({ parent }) => parent && ts.isSourceFile(parent)) ?? node;
}

function symbolsAt(
  typed: TypedFile,
  name: TypeScript.MemberName,
  isProperty: boolean,
): (TypeScript.Symbol | undefined)[] {
  const { ts, checker } = typed;
  const { parent } = name;
  const propertyOf = (type?: TypeScript.Type): (TypeScript.Symbol | undefined)[] =>
    (type?.isUnion() ? type.types : [type]).map((each) => each?.getProperty(name.text));
  if (!isProperty) {
    if (ts.isShorthandPropertyAssignment(parent))
      return [resolved(typed, checker.getShorthandAssignmentValueSymbol(parent))];
  } else if (ts.isBindingElement(parent) && (parent.propertyName ?? parent.name) === name) {
    return propertyOf(checker.getTypeAtLocation(parent.parent));
  } else if (ts.isObjectLiteralElement(parent) && parent.name === name) {
    return propertyOf(checker.getContextualType(parent.parent as TypeScript.Expression));
  } else if (!ts.isPropertyAccessExpression(parent) || parent.name !== name) {
    return [];
  }
  return [resolved(typed, checker.getSymbolAtLocation(name))];
}

function sourcesThatSee(typed: TypedFile, declaration: Node, isProperty: boolean): TypeScript.SourceFile[] {
  const { ts, project } = typed;
  const own = declaration.getSourceFile();
  if (ts.isParameter(declaration) || ts.findAncestor(declaration, ts.isBlock)) return [own];
  const top = topStatementOf(typed, declaration) as TypeScript.Declaration;
  // Asking about a common property name in every file would check the whole project.
  const isNear = isProperty && !(ts.getCombinedModifierFlags(top) & ts.ModifierFlags.Export);
  return [...dependentsOf(project, [path.normalize(own.fileName)])]
    .filter(([, distance]) => !isNear || distance <= 2)
    .flatMap(([file]) => project.program.getSourceFile(compilerPath(file)) ?? []);
}

function namesIn({ ts }: TypedFile, source: TypeScript.SourceFile): Names {
  const known = namesBySource.get(source);
  if (known) return known;
  const names: Names = { byText: new Map(), renamed: [] };
  const visit = (node: Node): void => {
    if (!ts.isMemberName(node)) return node.forEachChild(visit);
    const { parent, text } = node;
    if (!names.byText.get(text)?.push(node)) names.byText.set(text, [node]);
    if (
      ts.isImportClause(parent) ||
      (ts.isImportSpecifier(parent) && parent.propertyName && parent.name === node)
    )
      names.renamed.push(node);
  };
  visit(source);
  namesBySource.set(source, names);
  return names;
}
