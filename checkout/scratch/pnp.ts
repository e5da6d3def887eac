import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { git } from "../git.ts";
import { isWithin, relativePath } from "../scan/places.ts";

const packageLocation = /(?<="packageLocation": ")[^"]+/g;
/** Yarn's virtual paths count the folders to climb from the one that holds `__virtual__`. */
const virtualPath = /^(.*?)\/__virtual__\/([^/]+)\/(\d+)\/(.*)$/;

/** Yarn PnP locates packages relative to its map. This points a copy's maps back at the installed packages. */
export async function relocatePnp(
  source: string,
  copy: string,
  committed: readonly string[],
  generated: readonly string[],
): Promise<void> {
  const maps = [...committed, ...generated].filter((file) => /(^|\/)\.pnp\.(cjs|data\.json)$/.test(file));
  for (const map of maps) {
    const [from, to] = [path.join(source, map, ".."), path.join(copy, map, "..")];
    const text = await readFile(path.join(copy, map), "utf8");
    // In .pnp.cjs the map sits in a single-quoted string.
    const quote = map.endsWith(".cjs") ? "\\'" : "'";
    const moved = text.replace(packageLocation, (location) =>
      relocate(location.replaceAll(quote, "'"), from, to, source).replaceAll("'", quote),
    );
    if (moved === text) continue;
    await writeFile(path.join(copy, map), moved);
    if (committed.includes(map)) await git(copy, ["update-index", "--assume-unchanged", "--", map]);
  }
}

function relocate(location: string, from: string, to: string, source: string): string {
  const [, base = ".", instance, depth = "0", rest = location] = virtualPath.exec(location) ?? [];
  const within = (home: string): string => path.resolve(home, base, "../".repeat(Number(depth)), rest);
  // Workspaces and committed archives are in the copy.
  if (isWithin(source, within(from)) && existsSync(within(to).replace(/(?<=\.zip)[\\/].*/, "")))
    return location;

  const route = relativePath(path.resolve(to, base), within(from));
  if (!instance) return `${route}/`;
  const climb = /^(\.\.\/)*/.exec(route)?.[0] ?? "";
  return `${base}/__virtual__/${instance}/${climb.length / 3}/${route.slice(climb.length)}/`;
}
