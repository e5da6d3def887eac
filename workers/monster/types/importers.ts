import path from "node:path";
import type TypeScript from "typescript";
import { inPackages } from "../../../checkout/scan/places.ts";
import { declarationsBehind, specifiersOf } from "../../../checkout/scan/reuse/types/modules.ts";
import { groupBy } from "../../../plans/group-by.ts";
import { compilerPath, type Project } from "./project.ts";

const importersByProgram = new WeakMap<TypeScript.Program, Map<string, string[]>>();

/** Each file that can see what these declare, with the number of imports between them. */
export function dependentsOf(project: Project, files: readonly string[]): Map<string, number> {
  const distances = new Map(files.map((file) => [file, 0]));
  for (const [file, distance] of distances) {
    for (const other of usersOf(project, file, distance === 0))
      if (!distances.has(other)) distances.set(other, distance + 1);
  }
  return distances;
}

/** Whether any other file can see what this one declares. */
export const hasDependents = (project: Project, file: string): boolean =>
  usersOf(project, file, true).some((other) => other !== file);

/** Its importers, or every file if it declares globals. Only an edited file can have changed a `declare global`. */
function usersOf({ ts, program }: Project, file: string, isEdited: boolean): string[] {
  const importers = importersIn(program);
  const source = program.getSourceFile(compilerPath(file));
  const isScript = source && !ts.isExternalModule(source) && !/\.[cm]?jsx?$/.test(file);
  const isGlobal = isScript || (isEdited && /^\s*declare (global|module)\b/m.test(source?.text ?? ""));
  return isGlobal ? [...importers.keys()] : (importers.get(file) ?? []);
}

/** The files that these import, directly or not. */
export function dependenciesOf({ program }: Project, files: readonly string[]): Set<string> {
  const edges = [...importersIn(program)].flatMap(([file, importers]) =>
    importers.map((importer) => ({ file, importer })),
  );
  const imports = groupBy(edges, ({ importer }) => importer);
  const reached = new Set(files);
  for (const importer of reached) for (const { file } of imports.get(importer) ?? []) reached.add(file);
  return reached;
}

function importersIn(program: TypeScript.Program): Map<string, string[]> {
  const known = importersByProgram.get(program);
  if (known) return known;
  const checker = program.getTypeChecker();
  const own = program.getSourceFiles().filter(({ fileName }) => !inPackages(fileName));
  const importers = new Map(own.map(({ fileName }) => [path.normalize(fileName), [] as string[]]));
  for (const source of own) {
    for (const specifier of specifiersOf(source)) {
      for (const declaration of declarationsBehind(checker, specifier))
        importers
          .get(path.normalize(declaration.getSourceFile().fileName))
          ?.push(path.normalize(source.fileName));
    }
  }
  importersByProgram.set(program, importers);
  return importers;
}
