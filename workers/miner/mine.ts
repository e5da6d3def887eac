import type { Repository } from "../../checkout/repository.ts";
import { minerDefaults } from "../../plans/settings/miner-defaults.ts";
import type { MinerSettings } from "../../plans/settings/miner.ts";
import { isConfigured } from "./filters/covered.ts";
import { measure } from "./filters/measure.ts";
import { rank, type Ranked } from "./filters/rank.ts";
import { rejectionReason, rejectionByEdits } from "./filters/rejections.ts";
import { thresholdsFor } from "./filters/thresholds.ts";
import type { RuleTrial } from "./filters/trial.ts";
import { readHistory } from "./history/history.ts";
import { Memo } from "./memo.ts";
import { keyOf, namesFor } from "./rule/names.ts";
import { treeCandidates } from "./sources/exports.ts";
import { historyCandidates } from "./sources/history.ts";
import type { Files } from "./tree/files.ts";
import { Modules } from "./tree/modules.ts";
import { Tree } from "./tree/tree.ts";

export interface MinedRule extends Ranked, RuleTrial {
  name: string;
  /** Stable from day to day. */
  key: string;
}

export interface Mining {
  rules: MinedRule[];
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

/** The conventions that the history and the files show, best first. It runs none of the repository's code. */
export async function mine({ root, cacheDir }: Repository, request: MiningRequest): Promise<Mining> {
  const { commit, files, settings = {}, limit, known, skipsDormant, progress } = request;
  const [commitMemo, fileMemo] = await Promise.all([
    Memo.open(cacheDir, "commits"),
    Memo.open(cacheDir, "files"),
  ]);
  const tree = new Tree(files, fileMemo);
  const history = await readHistory(root, {
    commit,
    depth: settings.commits ?? minerDefaults.commits,
    memo: commitMemo,
    isInUse: (word) => tree.containing([word]).length > 0,
    progress,
  });
  await commitMemo.save();

  progress("Weighing what it shows against today's code");
  const modules = new Modules(tree);
  const thresholds = thresholdsFor(history.commits);
  const candidates = [
    ...historyCandidates(history, modules, thresholds).filter((candidate) => !rejectionByEdits(candidate)),
    ...treeCandidates(tree, modules),
  ];
  const context = { root, tree, modules, history, thresholds };
  const sound = (await measure(candidates, context)).filter((one) => !rejectionReason(one, tree, thresholds));

  const rules: MinedRule[] = [];
  const taken = new Set<string>();
  for (const ranked of rank(sound, thresholds)) {
    if (rules.length >= limit) break;
    const names = namesFor(ranked);
    const name = names.find((one) => !taken.has(one)) ?? `${names.at(-1)}-${taken.size + 1}`;
    taken.add(name);
    const key = keyOf(ranked.convention.change);
    const isSettled = (ruleName: string): boolean =>
      [...(settings.skip ?? []), ...rules.map((rule) => rule.name)].includes(ruleName) ||
      isConfigured(ranked, ruleName, files);
    if ((skipsDormant && ranked.isDormant) || known?.has(key) || isSettled(name)) continue;
    // Loaded here, so that a run with no rule does not load the code that writes rules.
    const { tryRule } = await import("./filters/trial.ts");
    const tried = tryRule(ranked, context, fileMemo);
    if (!tried || (tried.stockRule && isSettled(tried.stockRule))) continue;
    rules.push({ ...ranked, ...tried, key, name: tried.stockRule ?? name });
  }
  await fileMemo.save();
  return { rules, commits: history.commits, shallow: history.shallow };
}
