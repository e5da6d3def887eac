import path from "node:path";
import { groupBy } from "../../../plans/group-by.ts";
import { settingsPath } from "../../settings.ts";
import type { Origin } from "./scope.ts";

interface Described {
  directory: string;
  patterns: readonly string[];
  origin: Origin;
}

const MOST_NAMED = 3;

function listOf(items: Iterable<string>): string {
  const all = [...new Set(items)];
  const shown =
    all.length > MOST_NAMED + 1 ? [...all.slice(0, MOST_NAMED), `${all.length - MOST_NAMED} more`] : all;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown.join();
}

function reasonFor(origins: readonly Origin[]): string {
  const [first] = origins;
  if (first?.kind === "default") return `because ${first.because}`;
  if (first?.kind === "paths") return "as asked";
  const scripts = origins.filter((origin) => origin.kind === "script");
  if (scripts.length === 0) return `as ${settingsPath} says`;
  const names = new Set(scripts.map(({ script }) => `"${script}"`));
  const manifests = new Set(scripts.map(({ manifest }) => manifest));
  const noun = names.size > 1 || manifests.size > 1 ? "scripts" : "script";
  return `from the ${listOf(names)} ${noun} of ${listOf(manifests)}`;
}

/** One line on what was linted, and where that came from. */
export function describeScope(roots: readonly Described[]): string {
  const groups = groupBy(roots, ({ origin }) => (origin.kind === "default" ? origin.because : origin.kind));
  const clauses = [...groups.values()].map((group) => {
    const places = group.flatMap(({ directory, patterns }) =>
      patterns.map((pattern) => `\`${path.posix.join(directory, pattern)}\``),
    );
    return `${listOf(places)}, ${reasonFor(group.map(({ origin }) => origin))}`;
  });
  const more = clauses.length > MOST_NAMED ? "; and more" : "";
  return `Linted ${clauses.slice(0, MOST_NAMED).join("; and ")}${more}.`;
}
