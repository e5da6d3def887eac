import type TypeScript from "typescript";
import type { Edit } from "../../../text-edits.ts";
import type { ImportEdit } from "../../proof/prove.ts";
import type { TypedFile } from "../../types/typed-file.ts";
import { newTypeImport } from "./new-import.ts";
import { resolved } from "./references.ts";

/** Names types at one place, and collects the imports that the names need. */
export class TypeNames {
  readonly #imports = new Map<string, Edit>();

  constructor(
    private readonly typed: TypedFile,
    private readonly place: TypeScript.Node,
  ) {}

  get imports(): Edit[] {
    return [...this.#imports.values()];
  }

  of(symbol: TypeScript.Symbol): string | undefined {
    const { ts, checker } = this.typed;
    const [declaration] = symbol.declarations ?? [];
    const identifier = declaration && ts.getNameOfDeclaration(declaration);
    if (!identifier || !ts.isIdentifier(identifier)) return undefined;
    const name = identifier.text;
    const meaning = ts.SymbolFlags.Type | ts.SymbolFlags.Namespace;
    const inScope = checker.resolveName(name, this.place, meaning, false);
    if (this.#isSame(inScope, symbol)) return name;
    // An import may hide a global type, but not one that the file uses.
    const isFree = !inScope && !checker.resolveName(name, this.place, ts.SymbolFlags.Value, true);
    if (isFree && this.#import(name, symbol, declaration.getSourceFile())) return name;
    if (!ts.isModuleBlock(declaration.parent)) return undefined;
    const namespace = checker.getSymbolAtLocation(declaration.parent.parent.name);
    const prefix = namespace?.exports?.has(symbol.escapedName) && this.of(namespace);
    return prefix ? `${prefix}.${name}` : undefined;
  }

  #isSame(found: TypeScript.Symbol | undefined, { declarations = [] }: TypeScript.Symbol): boolean {
    return resolved(this.typed, found)?.declarations?.some((each) => declarations.includes(each)) ?? false;
  }

  /** Adds the name to an import that the file already has, or else in a new one. */
  #import(name: string, symbol: TypeScript.Symbol, home: TypeScript.SourceFile): boolean {
    const { ts, checker, source } = this.typed;
    const imports = source.statements.filter(ts.isImportDeclaration);
    const isTypeOnly = (each: TypeScript.ImportDeclaration): number =>
      Number(each.importClause?.isTypeOnly ?? 0);
    for (const each of imports.toSorted((a, b) => isTypeOnly(b) - isTypeOnly(a))) {
      const bindings = each.importClause?.namedBindings;
      const last = bindings && ts.isNamedImports(bindings) ? bindings.elements.at(-1) : undefined;
      const module = last && checker.getSymbolAtLocation(each.moduleSpecifier);
      if (!module || !this.#isSame(checker.tryGetMemberInModuleExports(name, module), symbol)) continue;
      const gap = /\r?\n[ \t]*$/.exec(source.text.slice(last.pos, last.getStart()))?.[0] ?? " ";
      const text = `,${gap}${!isTypeOnly(each) && this.#marksTypes(imports) ? "type " : ""}${name}`;
      const edit: ImportEdit = { range: [last.end, last.end], text, isImport: true };
      this.#imports.set(name, edit);
      return true;
    }
    const added = newTypeImport(this.typed, name, home, (module) =>
      this.#isSame(checker.tryGetMemberInModuleExports(name, module), symbol),
    );
    if (added) this.#imports.set(name, added);
    return added !== undefined;
  }

  #marksTypes(imports: readonly TypeScript.ImportDeclaration[]): boolean {
    const { verbatimModuleSyntax, preserveValueImports } = this.typed.project.config.parsed.options;
    const marks = (each: TypeScript.Node): boolean => /\btype\s+[\w{]/.test(each.getText());
    return Boolean(verbatimModuleSyntax || preserveValueImports) || imports.some(marks);
  }
}
