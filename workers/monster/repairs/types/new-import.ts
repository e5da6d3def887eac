import path from "node:path";
import type TypeScript from "typescript";
import { inPackages } from "../../../../checkout/scan/places.ts";
import type { Edit } from "../../../text-edits.ts";
import type { ImportEdit } from "../../proof/prove.ts";
import { dependentsOf } from "../../types/importers.ts";
import type { TypedFile } from "../../types/typed-file.ts";

type Import = TypeScript.ImportDeclaration;

const importsByProgram = new WeakMap<TypeScript.Program, Map<string, Import[]>>();

/** An `import type` of a name that the project declares or imports elsewhere, written as another import of it is. */
export function newTypeImport(
  typed: TypedFile,
  name: string,
  home: TypeScript.SourceFile,
  exportsIt: (module: TypeScript.Symbol) => boolean,
): Edit | undefined {
  const { checker, project, source } = typed;
  const own = path.normalize(source.fileName);
  const imports = importsByName(typed);
  const isOfHome = ({ moduleSpecifier }: Import): boolean =>
    checker.getSymbolAtLocation(moduleSpecifier)?.valueDeclaration === home;
  const models =
    imports.get(name) ?? (inPackages(home.fileName) ? [] : [...imports.values()].flat().filter(isOfHome));
  for (const model of models) {
    const module = checker.getSymbolAtLocation(model.moduleSpecifier);
    const target = module?.declarations?.[0]?.getSourceFile().fileName;
    // A type from a file that imports this one belongs in a third, which a person must choose.
    if (!target || !exportsIt(module) || dependentsOf(project, [own]).has(path.normalize(target))) continue;
    const { text } = model.moduleSpecifier as TypeScript.StringLiteral;
    const stem = path.posix.join(path.posix.dirname(model.getSourceFile().fileName), text);
    const specifier = text.startsWith(".")
      ? (byAlias(typed, target) ?? relativeSpecifier(source, stem))
      : text;
    return importLine(typed, `type { ${name} }`, specifier);
  }
  return undefined;
}

/** A new import below the file's last, in its style. */
export function importLine(
  { ts, source }: TypedFile,
  clause: string,
  specifier: string,
): ImportEdit | undefined {
  const last = source.statements.findLast(ts.isImportDeclaration);
  const lineEnd = last && /^[^\r\n]*(?=(\r?\n))/.exec(source.text.slice(last.end));
  if (!last || !lineEnd || !/^\s*(\/\/.*)?$/.test(lineEnd[0])) return undefined;
  const quote = last.moduleSpecifier.getText().charAt(0);
  const text = `${lineEnd[1]}import ${clause} from ${quote}${specifier}${quote}${last.getText().endsWith(";") ? ";" : ""}`;
  const offset = last.end + lineEnd[0].length;
  return { range: [offset, offset], text, isImport: true };
}

/** A module under the alias, such as `@/`, that the file's other imports use. */
export function byAlias({ ts, checker, source }: TypedFile, target: string): string | undefined {
  const stemOf = (file: string): string => file.replace(/(\/index)?\.tsx?$/, "");
  for (const { moduleSpecifier } of source.statements.filter(ts.isImportDeclaration)) {
    const [, alias, rest = ""] =
      /^([@~]\/)(.+)/.exec((moduleSpecifier as TypeScript.StringLiteral).text) ?? [];
    const known = stemOf(
      checker.getSymbolAtLocation(moduleSpecifier)?.valueDeclaration?.getSourceFile().fileName ?? "",
    );
    const root = known.slice(0, -rest.length);
    if (alias && known.endsWith(`/${rest}`) && target.startsWith(root) && !inPackages(target))
      return alias + stemOf(target.slice(root.length));
  }
  return undefined;
}

export function relativeSpecifier({ fileName }: TypeScript.SourceFile, target: string): string {
  const moved = path.posix.relative(path.posix.dirname(fileName), target);
  return /^\.\.(\/|$)/.test(moved) ? moved : `./${moved}`;
}

function importsByName({ ts, project: { program, config } }: TypedFile): Map<string, Import[]> {
  const known = importsByProgram.get(program);
  if (known) return known;
  const byName = new Map<string, Import[]>();
  for (const { fileName, statements } of program.getSourceFiles()) {
    if (inPackages(fileName) || !config.lists(fileName)) continue;
    for (const each of statements.filter(ts.isImportDeclaration)) {
      const bindings = each.importClause?.namedBindings;
      for (const { name, propertyName = name } of bindings && ts.isNamedImports(bindings)
        ? bindings.elements
        : [])
        if (!byName.get(propertyName.text)?.push(each)) byName.set(propertyName.text, [each]);
    }
  }
  importsByProgram.set(program, byName);
  return byName;
}
