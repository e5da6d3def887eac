import { isBuiltin } from "node:module";
import path from "node:path";
import type TypeScript from "typescript";
import { inPackages } from "../../../checkout/scan/places.ts";
import { specifiersOf } from "../../../checkout/scan/reuse/types/modules.ts";
import { dependentsOf } from "./importers.ts";
import type { Project } from "./project.ts";

export const MISSING_TYPES = "it reaches a module whose types are not installed, built or generated";

/** A bundler provides these, and the team's compiler knows little more of them. */
const asset =
  /^virtual:|\?|\.(s?css|sass|less|svg|png|jpe?g|gif|webp|avif|ico|mp[34]|wav|json|mdx?|vue|svelte|astro)$/i;

const byProject = new WeakMap<Project, Map<string, number>>();

/** Whether a file imports such a module, directly or not. The type check then accepts what the team's own may refuse. */
export function reachesMissingModule(project: Project, file: string): boolean {
  let reaching = byProject.get(project);
  if (!reaching) {
    const direct = project.program
      .getSourceFiles()
      .filter(({ fileName }) => !inPackages(fileName))
      .filter((source) => specifiersOf(source).some((each) => isMissing(project, source, each)));
    reaching = dependentsOf(
      project,
      direct.map(({ fileName }) => path.normalize(fileName)),
    );
    byProject.set(project, reaching);
  }
  return reaching.has(file);
}

function isMissing(
  { ts, program }: Project,
  source: TypeScript.SourceFile,
  specifier: TypeScript.Node,
): boolean {
  const { text, parent, pos } = specifier as TypeScript.StringLiteral;
  // The compiler adds imports of its own, as for JSX.
  if (pos < 0 || isBuiltin(text) || asset.test(text)) return false;
  const clause = ts.isImportDeclaration(parent) ? parent.importClause : null;
  if (clause === undefined) return false;
  const checker = program.getTypeChecker();
  const module = checker.getSymbolAtLocation(specifier);
  // A package that is there and has no types has none for the team either.
  if (!module)
    return !ts.resolveModuleName(text, source.fileName, program.getCompilerOptions(), ts.sys).resolvedModule;

  // Until a client is generated, its package lacks the names or declares them as `any`.
  const bindings = clause?.namedBindings;
  const isOfPackage = module.declarations?.some((each) => ts.isSourceFile(each) && inPackages(each.fileName));
  if (!isOfPackage || !bindings || !ts.isNamedImports(bindings)) return false;
  return bindings.elements.some(({ name }) => {
    const alias = checker.getSymbolAtLocation(name);
    const [declared] = (alias && checker.getAliasedSymbol(alias).declarations) ?? [];
    if (!declared) return true;
    return (
      /Client$/.test(name.text) &&
      (declared as TypeScript.VariableDeclaration).type?.kind === ts.SyntaxKind.AnyKeyword
    );
  });
}
