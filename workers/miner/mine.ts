import type { Rule } from "eslint";
import picomatch from "picomatch";
import type { Repository } from "../../checkout/repository.ts";
import { sha256 } from "../../plans/hash.ts";
import { minerDefaults } from "../../plans/settings/miner-defaults.ts";
import type { MinerSettings } from "../../plans/settings/miner.ts";
import { historyCandidates } from "./history/candidates.ts";
import { readHistory } from "./history/history.ts";
import { isConfigured, stockRuleFor } from "./judge/covered.ts";
import { doubtOf, doubtOfEdits } from "./judge/doubts.ts";
import { barFor } from "./judge/evidence.ts";
import { rank, type Ranked } from "./judge/rank.ts";
import { survey } from "./judge/survey.ts";
import { Memo } from "./memo.ts";
import { examplesOf, type Example } from "./rule/examples.ts";
import { isTestFile } from "./rule/helpers.ts";
import { keyOf, namesFor } from "./rule/names.ts";
import { lint, loadRule } from "./rule/run.ts";
import { ruleSource } from "./rule/source.ts";
import { distinct } from "./tally.ts";
import { treeCandidates } from "./tree/candidates.ts";
import type { Files } from "./tree/files.ts";
import { Modules } from "./tree/modules.ts";
import { Tree } from "./tree/tree.ts";

export interface Violation {
  file: string;
  line: number;
}

export interface MinedRule extends Ranked {
  name: string;
  /** Stable from day to day. */
  key: string;
  /** What ESLint reports with the written rule. */
  violations: Violation[];
  /** Set where one of ESLint's own rules does the job. */
  stockRule?: string;
  /** Examples on which the written rule is right, as a module at `exampleFile`. */
  examples: Example[];
  exampleFile: string;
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
  progress(message: string): void;
}

/** The conventions that the history and the files show, best first. It runs none of the repository's code. */
export async function mine({ root, cacheDir }: Repository, request: MiningRequest): Promise<Mining> {
  const { commit, files, settings = {}, limit, known, progress } = request;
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
  const bar = barFor(history.commits);
  const candidates = [
    ...historyCandidates(history, modules, bar).filter((candidate) => !doubtOfEdits(candidate)),
    ...treeCandidates(tree, modules),
  ];
  const surveys = await survey(candidates, { root, tree, modules, history, bar });

  const rules: MinedRule[] = [];
  const taken = new Set<string>();
  for (const ranked of rank(
    surveys.filter((one) => !doubtOf(one, tree, bar)),
    bar,
  )) {
    if (rules.length >= limit) break;
    const names = namesFor(ranked);
    const name = names.find((one) => !taken.has(one)) ?? `${names.at(-1)}-${taken.size + 1}`;
    taken.add(name);
    const key = keyOf(ranked.convention.change);
    if (known?.has(key) || settings.skip?.includes(name) || isConfigured(ranked, [name], files)) continue;
    const tried = tryOut(ranked, root, tree, fileMemo);
    if (!tried || (tried.stockRule && isConfigured(ranked, [tried.stockRule], files))) continue;
    rules.push({ ...ranked, ...tried, key, name: tried.stockRule ?? name });
  }
  await fileMemo.save();
  return { rules, commits: history.commits, shallow: history.shallow };
}

type Trial = Pick<MinedRule, "violations" | "stockRule" | "examples" | "exampleFile">;

/** Runs the written rule under ESLint. Undefined if it is wrong about its own examples. */
function tryOut(ranked: Ranked, root: string, tree: Tree, memo: Memo): Trial | undefined {
  const source = ruleSource(ranked, ranked.scope, "commonjs");
  const id = sha256(source).slice(0, 12);
  let rule: Rule.RuleModule | undefined;
  const linesIn = (file: string, text: string): number[] | undefined =>
    lint(root, file, text, (rule ??= loadRule(source)))?.map(({ line }) => line);

  const inScope = picomatch(ranked.scope.files, { dot: true });
  const neighbour =
    ranked.sites[0]?.file ??
    tree.own.find((file) => inScope(file) && !isTestFile(`/${file}`)) ??
    tree.own.find((file) => inScope(file)) ??
    "";
  const exampleFile = neighbour.replace(/[^/]*?((?:\.(?:test|spec))?\.\w+)$/, "example$1");
  // No stock rule asks for a function of the team's own, whatever else it has against the old form.
  const isOfTheLanguage = Object.values(ranked.convention.to).every(({ kind }) => kind === "global");
  const drafts = examplesOf(ranked, exampleFile);
  const { examples, stockRule } = memo.remember(sha256(id + exampleFile + JSON.stringify(drafts)), () => {
    const reports = (code: string | undefined): number | undefined =>
      code === undefined ? 0 : linesIn(exampleFile, code)?.length;
    const sound = drafts.filter(
      ({ before, after, lookalike }) =>
        reports(before) === 1 && reports(after) === 0 && reports(lookalike) === 0,
    );
    return {
      examples: sound,
      stockRule: isOfTheLanguage && sound[0] ? stockRuleFor(root, exampleFile, sound[0]) : undefined,
    };
  });
  if (examples.length === 0) return undefined;

  const violations = distinct(ranked.sites.map(({ file }) => file))
    .filter((file) => inScope(file))
    .flatMap((file) =>
      tree
        .ask(file, `lint ${id}`, () => linesIn(file, tree.text(file)) ?? [])
        .map((line) => ({ file, line })),
    );
  return violations.length === 0 && ranked.sites.length > 0
    ? undefined
    : { violations, stockRule, examples, exampleFile };
}
