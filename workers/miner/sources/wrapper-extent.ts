import path from "node:path";
import { groupBy } from "../../../plans/group-by.ts";
import { distinct } from "../../tally.ts";
import { areaOf, isIn } from "../filters/scope.ts";
import type { Extent } from "../forms/selector-rule.ts";
import { moduleOfFile } from "../syntax/origin.ts";
import { foldersOf } from "../tree/files.ts";
import type { Tree } from "../tree/tree.ts";
import { callsSameService, needsRawBody, servesOneService } from "./service.ts";
import type { MiningContext } from "./source.ts";
import { httpClient } from "./wrapped.ts";

/** A global or a package, and the files that use it directly. */
export interface Subject {
  name: string;
  users: string[];
  /** Matches the name of a file that would wrap it. */
  role: RegExp;
}

/** This many files must use the wrapper, and this share of those that use either. */
export const LEAST = { users: 5, share: 0.7 };
/** A folder of this many files, none of which uses the wrapper, is another kind of code. */
const OWN_KIND = 4;

/** A logger may lose what is written just before an exit, and cannot lay out text for a person to read. */
const needsConsole =
  /\bprocess\.exit\(|\bconsole\.(?!log|info|warn|error|debug)|\bconsole\.\w+\((\)|["'`](\\n|%c|\s)|.*\b(chalk|colors|pc|kleur)\.)/;

export const stemOf = (file: string): string =>
  path.posix.basename(moduleOfFile(file)).replace(/\.(vue|svelte)$/, "");

export const isServiceClient = (role: RegExp, wrapper: string): boolean =>
  role === httpClient && servesOneService(wrapper);

/** The folders in which the wrapper is the usual way, less the wrapper and what it is built from. */
export function extentOf(
  { name, users: direct, role }: Subject,
  wrapper: { file: string; users: string[] },
  { tree, modules }: MiningContext,
): Required<Omit<Extent, "coversTests">> {
  const folder = `${path.posix.dirname(wrapper.file)}/`;
  const imported = modules
    .facts(wrapper.file)
    .imports.map(({ source }) => modules.resolve("", source) ?? modules.resolve(wrapper.file, source));
  const reached = new Set(wrapper.users.flatMap(foldersOf));
  const extensions = distinct(wrapper.users.map((file) => path.posix.extname(file)));
  const wrapperText = tree.text(wrapper.file);
  const isForOneService = isServiceClient(role, wrapperText);
  // A logger may need another runtime.
  const homes = new Set(wrapper.users.map((user) => path.posix.dirname(user)));
  const canLog = (file: string): boolean =>
    homes.has(path.posix.dirname(file)) && !needsConsole.test(tree.text(file));
  const exemptionOf = (file: string): { path: string; reason: string } | undefined => {
    if (role.test(path.posix.basename(folder)) && file.startsWith(folder))
      return { path: folder, reason: "the wrapper" };
    if (file === wrapper.file) return { path: file, reason: "the wrapper" };
    if (imported.includes(file)) return { path: file, reason: "the wrapper imports it" };
    if (role.test(stemOf(file))) return { path: file, reason: "another wrapper" };
    const tooling = tree.toolingAt(file);
    if (tooling && (tooling === file || !reached.has(tooling))) return { path: tooling, reason: "a script" };
    const apart = foldersOf(file).find((one) => !reached.has(one));
    if (apart && tree.own.filter((one) => one.startsWith(apart)).length >= OWN_KIND)
      return { path: apart, reason: "nothing here uses the wrapper" };
    if (name === "console" && !canLog(file)) return { path: file, reason: "the logger may not work here" };
    if (role === httpClient && needsRawBody(tree.text(file)))
      return { path: file, reason: "it needs the raw body" };
    return isForOneService && !callsSameService(tree.text(file), wrapperText)
      ? { path: file, reason: "it may call another service" }
      : undefined;
  };
  const candidates = direct.filter((file) => extensions.includes(path.posix.extname(file)));
  const folders = [
    ...groupBy(wrapper.users, name === "console" ? sideOf(wrapper.users, tree) : areaOf),
  ].flatMap(([area, users]) => {
    const left = candidates.filter((file) => isIn(area, file) && !exemptionOf(file)).length;
    return users.length >= LEAST.users && users.length >= LEAST.share * (users.length + left) ? area : [];
  });
  const exemptions = candidates
    .filter((file) => folders.some((area) => isIn(area, file)))
    .flatMap((file) => exemptionOf(file) ?? []);
  return { folders, extensions, exempt: [...new Map(exemptions.map((one) => [one.path, one])).values()] };
}

/** Where components lie beside a logger that none of them uses, it is the server's, and holds only in its folders. */
function sideOf(users: string[], tree: Tree): (user: string) => string {
  const isComponent = (file: string): boolean => /\.([jt]sx|vue|svelte)$/.test(file);
  const countIn = (folder: string, files: string[]): number =>
    files.filter((file) => isIn(folder, file)).length;
  const [components, usingComponents] = [tree.own.filter(isComponent), users.filter(isComponent)];
  return (user) => {
    const area = areaOf(user);
    const hasFew = countIn(area, components) <= countIn(area, users) / 5;
    if (hasFew || countIn(area, usingComponents) >= countIn(area, components) / 20) return area;
    const isServers = (folder: string): boolean =>
      countIn(folder, components) === 0 &&
      (/\/(server|main|backend|api)\/$/.test(folder) ||
        countIn(folder, users) >= countIn(folder, tree.own) / 3);
    return foldersOf(user).find(isServers) ?? user;
  };
}
