import picomatch from "picomatch";
import { gitBytes, gitRecords } from "./git.ts";

/** The owners of a repository-relative file, sorted and separated by spaces. Empty when it has none. */
export type OwnerOf = (file: string) => string;

/** GitHub reads only the first of these that exists. */
const locations = [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"];

interface OwnerRule {
  /** The pattern's longest run of plain characters: a cheap test that spares most glob matches. */
  literal: string;
  matches(file: string): boolean;
  owner: string;
}

export async function readOwners(root: string, commit: string): Promise<OwnerOf> {
  const present = await gitRecords(root, ["ls-tree", "-z", "--name-only", commit, "--", ...locations]);
  const location = locations.find((candidate) => present.includes(candidate));
  if (location === undefined) return () => "";
  return parseOwners(
    new TextDecoder().decode(await gitBytes(root, ["cat-file", "blob", `${commit}:${location}`])),
  );
}

/** The last matching line wins, and one that names nobody leaves the file unowned. */
export function parseOwners(text: string): OwnerOf {
  const rules = text.split(/\r\n?|\n/).flatMap(parseLine);
  const known = new Map<string, string>();
  return (file) => {
    const owner =
      known.get(file) ??
      rules.findLast((rule) => file.includes(rule.literal) && rule.matches(file))?.owner ??
      "";
    known.set(file, owner);
    return owner;
  };
}

/** Like GitHub, skips a line that negates its pattern or names something other than a user, team or address. */
function parseLine(line: string): OwnerRule[] {
  const [pattern, ...owners] = line.replace(/(^|\s)#.*/, "").match(/(?:\\.|\S)+/g) ?? [];
  if (pattern === undefined || pattern.startsWith("!") || !owners.every((owner) => /@./.test(owner)))
    return [];
  const literal = pattern
    .split(/[*?\\/]/)
    .reduce((longest, run) => (run.length > longest.length ? run : longest));
  const owner = [...new Set(owners.map((name) => name.toLowerCase()))].sort().join(" ");
  return [{ literal, matches: picomatch(globsOf(pattern), { dot: true, windows: false }), owner }];
}

function globsOf(pattern: string): string[] {
  const anchored = pattern.slice(0, -1).includes("/");
  const path = pattern.replace(/^\/|\/$/g, "").replace(/\\.|[[\](){}!+@|"]/g, (text) => `\\${text.at(-1)}`);
  if (path === "") return ["**"];
  const glob = anchored ? path : `**/${path}`;
  if (pattern.endsWith("/")) return [`${glob}/**/*`];
  // Unlike in .gitignore, `docs/*` does not reach into subfolders.
  return pattern.endsWith("/*") ? [glob] : [glob, `${glob}/**/*`];
}
