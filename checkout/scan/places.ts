import { existsSync, realpathSync } from "node:fs";
import path from "node:path";
import type { Repository } from "../repository.ts";

/** The real folders that a checkout's files are found under. */
export interface Places {
  root: string;
  /** The user's own working tree, which holds a scratch copy's packages. */
  source: string;
  /** Where the top `node_modules` really is, if it is a link. */
  modules: string;
}

export function placesOf({
  root,
  copiedFrom: source = root,
}: Pick<Repository, "root" | "copiedFrom">): Places {
  const modules = path.join(source, "node_modules");
  return { root, source, modules: existsSync(modules) ? realpathSync(modules) : modules };
}

/** Windows gives one path in several cases, such as `C:` and `c:`. */
const comparable = (file: string): string => (path.sep === "/" ? file : file.toLowerCase());

export function isWithin(folder: string, file: string): boolean {
  return comparable(file + path.sep).startsWith(comparable(folder + path.sep));
}

export function inPackages(file: string): boolean {
  return /(^|[\\/])node_modules([\\/]|$)/.test(file);
}

export function relativePath(from: string, to: string): string {
  // The common case, thousands of times a scan, needs no resolving.
  const route = isWithin(from, to) ? to.slice(from.length + 1) : path.relative(from, to);
  return route.replaceAll(path.sep, "/") || ".";
}

/** A name for a file that means the same in another clone: relative wherever it moves with the checkout. */
export function portablePath({ root, source, modules }: Places, file: string): string {
  if (isWithin(modules, file)) return `node_modules${file.slice(modules.length).replaceAll(path.sep, "/")}`;
  if (isWithin(root, file)) return relativePath(root, file);
  if (isWithin(source, file) && inPackages(path.relative(source, file))) return relativePath(source, file);
  // Tools look for their settings in every folder above.
  return isWithin(path.dirname(file), root) ? relativePath(root, file) : file;
}

/** Text without the paths of this machine. */
export function portableText({ root, source, modules }: Places, text: string): string {
  return [root, source].reduce(
    (tidied, folder) => tidied.replaceAll(folder + path.sep, "").replaceAll(folder, "."),
    text.replaceAll(modules, "node_modules"),
  );
}
