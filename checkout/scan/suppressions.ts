import { readdirSync, statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import path from "node:path";
import { parseArgs } from "node:util";
import { FactoryError } from "../../plans/errors.ts";
import type { Repository } from "../repository.ts";
import { readTextIfPresent } from "../text-file.ts";
import type { Report } from "./protocol.ts";
import type { RootResult } from "./root-result.ts";
import type { LintRoot } from "./roots.ts";

/** ESLint's bulk suppressions: how many errors of each rule each file may have. */
type Allowances = Record<string, Record<string, { count: number }>>;

function locate(repository: Pick<Repository, "root">, { directory, flags }: LintRoot): string {
  const options = { "suppressions-location": { type: "string" } } as const;
  const named = parseArgs({ args: flags, options, strict: false }).values["suppressions-location"];
  const location = path.posix.join(directory, String(named ?? "eslint-suppressions.json"));
  const folder = path.join(repository.root, location);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return location;
  // In a folder, ESLint names the file by a hash of the checkout's path, which a copy does not share.
  const name = readdirSync(folder).find((entry) => entry.startsWith("suppressions_"));
  return path.posix.join(location, name ?? "suppressions_");
}

async function read(
  repository: Pick<Repository, "root">,
  file: string,
): Promise<{ text: string; allowed: Allowances }> {
  const text = (await readTextIfPresent(path.join(repository.root, file))) ?? "{}";
  try {
    return { text, allowed: { ...(JSON.parse(text) as Allowances) } };
  } catch {
    throw new FactoryError(
      "bad_suppressions",
      `${file} is not valid JSON.`,
      "Correct it, or restore it from git.",
    );
  }
}

function errorsOf(reports: readonly Report[], ruleId: string): number {
  return reports.filter((report) => report.ruleId === ruleId && report.severity === 2 && !report.suppression)
    .length;
}

function hasSuppressions(eslintVersion = ""): boolean {
  const [major = 0, minor = 0] = eslintVersion.split(".").map(Number);
  return major > 9 || (major === 9 && minor >= 24);
}

/**
 * As ESLint's command does: a rule is hidden in a file unless its errors there exceed the count.
 * It is applied after the cache, which holds each file's own result.
 */
export async function applySuppressions(
  repository: Repository,
  root: LintRoot,
  result: RootResult,
): Promise<RootResult> {
  if (!hasSuppressions(result.eslintVersion)) return result;
  const files = { ...result.files };
  for (const [name, counts] of Object.entries((await read(repository, locate(repository, root))).allowed)) {
    const file = path.posix.join(root.directory, name);
    const found = files[file];
    if (found?.state !== "linted") continue;
    const hidden = Object.keys(counts ?? {}).filter((ruleId) => {
      const errors = errorsOf(found.reports, ruleId);
      return errors > 0 && errors <= (counts[ruleId]?.count ?? 0);
    });
    const reports = found.reports.map((report): Report => {
      const hide = !report.suppression && hidden.includes(report.ruleId ?? "");
      return hide ? { ...report, suppression: { kind: "file" } } : report;
    });
    files[file] = { ...found, reports };
  }
  return { ...result, files };
}

/** Lowers the counts of these files to the errors that are left, by rule. Returns the suppressions file if it changed. */
export async function lowerSuppressions(
  repository: Pick<Repository, "root">,
  root: LintRoot,
  errors: ReadonlyMap<string, Record<string, number>>,
): Promise<string | undefined> {
  const file = locate(repository, root);
  const { text, allowed } = await read(repository, file);
  const kept = Object.entries(allowed).flatMap(([name, counts]) => {
    const found = errors.get(path.posix.join(root.directory, name));
    if (!found) return [[name, counts]];
    const left = Object.entries(counts)
      .map(([ruleId, { count }]) => [ruleId, { count: Math.min(count, found[ruleId] ?? 0) }] as const)
      .filter(([, { count }]) => count > 0);
    return left.length > 0 ? [[name, Object.fromEntries(left)]] : [];
  });
  const pruned: unknown = Object.fromEntries(kept);
  if (JSON.stringify(pruned) === JSON.stringify(allowed)) return undefined;
  const indent = /^[ \t]+/m.exec(text)?.[0] ?? "  ";
  const body = JSON.stringify(pruned, null, indent) + (text.endsWith("\n") ? "\n" : "");
  await writeFile(
    path.join(repository.root, file),
    text.includes("\r\n") ? body.replaceAll("\n", "\r\n") : body,
  );
  return file;
}
