import path from "node:path";
import { readTexts } from "./texts.ts";

type Manifest = Record<string, Record<string, unknown> | undefined>;

const LISTS = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

/**
 * The text of each `changed` package.json that listed other dependencies at `base`, with those put back. Declaring
 * a dependency is a fix. Its version, like the rest of the file, is part of the set-up, and stays as it is at HEAD.
 */
export async function withEarlierDependencies(
  root: string,
  base: string,
  changed: readonly string[],
): Promise<Map<string, string>> {
  const files = changed.filter((file) => path.posix.basename(file) === "package.json");
  if (files.length === 0) return new Map();
  const namesOf = (file: string): string[] => [`${base}:${file}`, `HEAD:${file}`];
  const texts = await readTexts(root, files.flatMap(namesOf));
  return new Map(
    files.flatMap((file): [string, string][] => {
      const [before, now] = namesOf(file).map((name) => parse(texts.get(name)));
      if (!before || !now) return [];
      const listed = (manifest: Manifest, list: string): string[] => Object.keys(manifest[list] ?? {}).sort();
      const differing = LISTS.filter((list) => listed(before, list).join() !== listed(now, list).join());
      const restored = differing.map((list) => [
        list,
        Object.fromEntries(
          listed(before, list).map((name) => [name, now[list]?.[name] ?? before[list]?.[name]]),
        ),
      ]);
      return differing.length > 0
        ? [[file, JSON.stringify({ ...now, ...Object.fromEntries(restored) })]]
        : [];
    }),
  );
}

function parse(text = ""): Manifest | undefined {
  try {
    // What comes before the brace is a byte order mark.
    return JSON.parse(text.slice(text.indexOf("{"))) as Manifest;
  } catch {
    return undefined;
  }
}
