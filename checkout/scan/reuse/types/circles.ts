import Module from "node:module";
import type TypeScript from "typescript";
import { compilerFile, compilerOf } from "./modules.ts";

type Compile = (this: Module, text: string, file: string, ...rest: unknown[]) => unknown;

const LISTENER = "eslint-factory.circle";
/** Where the checker finds that it is already working out the type that it was asked for. */
const circleFound = "resolutionResults[i] = false;";
/** A circle of generic constraints only means "no constraint", wherever it was entered. */
const BASE_CONSTRAINT = 4;

const watchedCompilers = new WeakSet<object>();
const circular = new WeakSet<TypeScript.Program>();
let current: TypeScript.Program | undefined;

/**
 * Has each compiler that is loaded from now on tell of types that are worked out from each other. Its errors would not
 * do: without `noImplicitAny` it raises none for an inferred type.
 */
export function watchCircles(): void {
  Reflect.set(globalThis, Symbol.for(LISTENER), () => current && circular.add(current));
  const tell = `if (propertyName !== ${BASE_CONSTRAINT}) globalThis[Symbol.for("${LISTENER}")]();`;
  const compile = Reflect.get(Module.prototype, "_compile") as Compile;
  const compileWatched: Compile = function (text, file, ...rest) {
    if (!compilerFile.test(file) || !text.includes(circleFound))
      return compile.call(this, text, file, ...rest);
    const result = compile.call(this, text.replace(circleFound, circleFound + tell), file, ...rest);
    watchedCompilers.add(this.exports);
    return result;
  };
  Reflect.set(Module.prototype, "_compile", compileWatched);
}

/** Circles that are met from now on are this program's. A compiler that cannot tell of them may have met one. */
export function noteCirclesOf(program: TypeScript.Program): void {
  if (current !== program && !watchedCompilers.has(compilerOf(program) ?? {})) circular.add(program);
  current = program;
}

/** Types in a circle depend on where the checker entered it, and any later result can rest on them. */
export const hasMetCircle = (program: TypeScript.Program): boolean => circular.has(program);
