import path from "node:path";
import { partsOf } from "./languages.ts";
import { Script, type EmitOptions } from "./script.ts";

/**
 * Compiles `before` once, and tells of each other text whether it is the same program.
 * `file` is absolute, since Vue and Svelte files are compiled by the packages installed beside them.
 */
export function sameProgramAs(
  file: string,
  before: string,
  options: EmitOptions = {},
): (after: string) => boolean {
  const name = path.basename(file, path.extname(file));
  const compile = (
    text: string,
  ): { sources: string[]; script(index: number, original?: Script): Script; rest: string } => {
    const { scripts, rest } = partsOf(file, text.replace(/^\uFEFF/, ""));
    const compiled: Script[] = [];
    return {
      sources: scripts.map((script) => script.text),
      rest: JSON.stringify([rest, scripts.map(({ extension }) => extension)]),
      script: (index, like) =>
        (compiled[index] ??= new Script(
          name + scripts[index]?.extension,
          scripts[index]?.text ?? "",
          options,
          like,
        )),
    };
  };

  let original: ReturnType<typeof compile> | undefined;
  return (after) => {
    if (after === before) return true;
    try {
      const [old, changed] = [(original ??= compile(before)), compile(after)];
      return (
        old.rest === changed.rest &&
        old.sources.every(
          (source, index) =>
            source === changed.sources[index] ||
            old.script(index).equals(changed.script(index, old.script(index))),
        )
      );
    } catch {
      // What does not compile proves nothing.
      return false;
    }
  };
}

/** The scripts that a file compiles to. Undefined if it does not compile. */
export function compiledScripts(file: string, text: string, options: EmitOptions): Script[] | undefined {
  try {
    const scripts = partsOf(file, text).scripts.map(
      (each) => new Script(`a${each.extension}`, each.text, options),
    );
    return scripts.every(({ compiled }) => compiled !== undefined) ? scripts : undefined;
  } catch {
    return undefined;
  }
}

/** The modules that a file loads once it is compiled, in order. */
export const importsOf = (file: string, text: string, options: EmitOptions): string[] | undefined =>
  compiledScripts(file, text, options)?.flatMap((script) => script.imports());
