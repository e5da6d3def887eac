import type TypeScript from "typescript";
import { inPackages } from "../../../../checkout/scan/places.ts";
import type { TypedFile } from "../../types/typed-file.ts";

const exportsByProgram = new WeakMap<TypeScript.Program, TypeScript.Identifier[]>();
const TELLING_PROPERTIES = 3;
const MOSTLY = 0.7;

/** The project's only exported type that has just the properties of an object, and takes it. */
export function sameShapeAs(typed: TypedFile, object: TypeScript.Type): TypeScript.Type | undefined {
  const { checker } = typed;
  // Fewer may match by chance.
  if (object.getProperties().length < TELLING_PROPERTIES) return undefined;
  const keysOf = (type: TypeScript.Type): string =>
    type
      .getProperties()
      .map(({ name }) => name)
      .sort()
      .join();
  const [only, ...others] = exportedTypes(typed)
    .map((name) => checker.getTypeAtLocation(name))
    .filter((type) => keysOf(type) === keysOf(object) && checker.isTypeAssignableTo(object, type));
  return others.length === 0 ? only : undefined;
}

/** Whether a new interface for an object would mostly repeat an exported type. */
export function resemblesNamedType(typed: TypedFile, object: TypeScript.Type): boolean {
  const own = object.getProperties();
  return exportedTypes(typed).some((name) => {
    const type = typed.checker.getTypeAtLocation(name);
    const shared = own.filter((each) => type.getProperty(each.name)).length;
    return shared >= MOSTLY * Math.max(own.length, type.getProperties().length);
  });
}

function exportedTypes({ ts, project: { program } }: TypedFile): TypeScript.Identifier[] {
  const known = exportsByProgram.get(program);
  if (known) return known;
  const names = program
    .getSourceFiles()
    .filter(({ fileName }) => !inPackages(fileName))
    .flatMap(({ statements }) => [...statements])
    .filter((each) => ts.isInterfaceDeclaration(each) || ts.isTypeAliasDeclaration(each))
    .filter((each) => ts.getCombinedModifierFlags(each) & ts.ModifierFlags.Export)
    .map(({ name }) => name);
  exportsByProgram.set(program, names);
  return names;
}
