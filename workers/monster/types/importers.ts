import path from "node:path";
import type TypeScript from "typescript";
import { inPackages } from "../../../checkout/scan/places.ts";
import { compilerPath, type Project } from "./project.ts";

const importersByProgram = new WeakMap<TypeScript.Program, Map<string, string[]>>();

/** Each file that can see what these declare, with the number of imports between them. */
export function dependentsOf({ ts, program }: Project, files: readonly string[]): Map<string, number> {
  const importers = importersByProgram.get(program) ?? importersIn(program);
  importersByProgram.set(program, importers);
  const distances = new Map(files.map((file) => [file, 0]));
  for (const [file, distance] of distances) {
    const source = program.getSourceFile(compilerPath(file));
    const isScript = source && !ts.isExternalModule(source) && !/\.[cm]?jsx?$/.test(file);
    const isGlobal =
      isScript || (distance === 0 && /^\s*declare (global|module)\b/m.test(source?.text ?? ""));
    for (const other of (isGlobal ? importers.keys() : importers.get(file)) ?? [])
      if (!distances.has(other)) distances.set(other, distance + 1);
  }
  return distances;
}

function importersIn(program: TypeScript.Program): Map<string, string[]> {
  const checker = program.getTypeChecker();
  const own = program.getSourceFiles().filter(({ fileName }) => !inPackages(fileName));
  const importers = new Map(own.map(({ fileName }) => [path.normalize(fileName), [] as string[]]));
  for (const source of own) {
    for (const specifier of (source as { imports?: TypeScript.Node[] }).imports ?? []) {
      for (const declaration of checker.getSymbolAtLocation(specifier)?.declarations ?? [])
        importers
          .get(path.normalize(declaration.getSourceFile().fileName))
          ?.push(path.normalize(source.fileName));
    }
  }
  return importers;
}
