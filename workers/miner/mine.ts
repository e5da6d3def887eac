import type { Repository } from "../../checkout/repository.ts";
import type { MinerSettings } from "../../plans/settings/miner.ts";
import { readHistory } from "./history/history.ts";
import { Memo } from "./memo.ts";
import { sources } from "./sources/all.ts";
import type { MiningContext, NearMiss, Proposal } from "./sources/source.ts";
import type { Files } from "./tree/files.ts";
import { LintConfig } from "./tree/lint-config.ts";
import { Modules } from "./tree/modules.ts";
import { Tree } from "./tree/tree.ts";

export interface MinedRule extends Proposal {
  name: string;
  source: string;
}

export interface Mining {
  rules: MinedRule[];
  nearMisses: (NearMiss & { source: string })[];
  commits: number;
  shallow: boolean;
}

export interface MiningRequest {
  commit: string;
  files: Files;
  settings?: MinerSettings;
  limit: number;
  /** Keys to pass over. */
  known?: ReadonlySet<string>;
  /** Whether to pass over conventions that nobody has broken for long. */
  skipsDormant?: boolean;
  progress(message: string): void;
}

/** The rules that the history and the files call for, best first. It runs none of the repository's code. */
export async function mine({ root, cacheDir }: Repository, request: MiningRequest): Promise<Mining> {
  const { commit, files, settings = {}, progress } = request;
  const [commitMemo, fileMemo] = await Promise.all([
    Memo.open(cacheDir, "commits"),
    Memo.open(cacheDir, "files"),
  ]);
  const tree = new Tree(files, fileMemo);
  const history = await readHistory(root, {
    commit,
    depth: settings.commits,
    memo: commitMemo,
    isInUse: (word) => tree.containing([word]).length > 0,
    progress,
  });
  await commitMemo.save();

  progress("Reading today's code");
  const context: MiningContext = {
    root,
    tree,
    history,
    modules: new Modules(tree),
    config: new LintConfig(files),
  };
  const readings = readFiles(context);
  const proposals: (Proposal & { source: string })[] = [];
  const nearMisses: Mining["nearMisses"] = [];
  for (const source of sources) {
    for (const finding of await source.find(context, readings.get(source.name) ?? new Map())) {
      if ("filter" in finding) nearMisses.push({ source: source.name, ...finding });
      else if (finding.violations.length === 0 && context.config.isOnlyForSamples)
        nearMisses.push({
          source: source.name,
          before: finding.before,
          after: finding.after,
          filter: "it would guard code that ESLint does not lint",
        });
      else proposals.push({ source: source.name, ...finding });
    }
  }
  await fileMemo.save();
  const rules = choose(proposals, request, nearMisses);
  return { rules, nearMisses, commits: history.commits, shallow: history.shallow };
}

/** By source, and then by file. It goes file by file, so that each is parsed once. */
function readFiles({ tree, modules }: MiningContext): Map<string, Map<string, unknown>> {
  const readings = new Map(sources.map(({ name }) => [name, new Map<string, unknown>()]));
  for (const file of tree.own) {
    modules.facts(file);
    const answers = tree.ask(file, "sources", () => {
      const parsed = tree.parse(file);
      return parsed ? Object.fromEntries(sources.map((source) => [source.name, source.read?.(parsed)])) : {};
    });
    for (const [name, answer] of Object.entries(answers)) if (answer) readings.get(name)?.set(file, answer);
  }
  return readings;
}

function sharesKey(these: string[], those: string[]): boolean {
  const covers = (start: string, key: string): boolean => start.endsWith(".") && `${key}.`.startsWith(start);
  return these.some((a) => those.some((b) => a === b || covers(a, b) || covers(b, a)));
}

/** Of two rules about the same thing only the better stays, even if the team has answered that one already. */
function choose(
  proposals: (Proposal & { source: string })[],
  { settings, limit, known, skipsDormant }: MiningRequest,
  nearMisses: Mining["nearMisses"],
): MinedRule[] {
  const better: MinedRule[] = [];
  const placesOf = ({ violations }: Proposal): string[] =>
    violations.map(({ file, line }) => `${file}:${line}`);
  for (const proposal of proposals.sort((a, b) => b.score - a.score)) {
    const { source, before, after, keys, names } = proposal;
    const places = new Set(placesOf(proposal));
    const twin = better.find(
      (other) =>
        sharesKey(other.keys, keys) ||
        placesOf(other).filter((place) => places.has(place)).length > places.size / 2,
    );
    if (twin) {
      twin.keys.push(...keys);
      nearMisses.push({ source, before, after, filter: `${twin.name} reports the same places` });
      continue;
    }
    const isFree = (name: string): boolean => better.every((other) => other.name !== name);
    better.push({ ...proposal, name: names.find(isFree) ?? `${names.at(-1)}-${better.length + 1}` });
  }
  const isSettled = ({ name, keys, isDormant }: MinedRule): boolean =>
    Boolean(
      settings?.skip?.includes(name) || sharesKey(keys, [...(known ?? [])]) || (skipsDormant && isDormant),
    );
  const open = better.filter((rule) => !isSettled(rule));
  const major = open.filter(({ isMinor }) => !isMinor);
  const listed = major.length > 0 ? major : open.slice(0, 1);
  for (const { source, before, after } of open.filter((rule) => !listed.includes(rule)))
    nearMisses.push({ source, before, after, filter: "it is minor, and a better rule comes first" });
  return listed.slice(0, limit);
}
