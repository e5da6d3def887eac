import { git } from "../../checkout/git.ts";
import { checkLintable } from "../../checkout/scan/roots.ts";
import { sha256 } from "../../plans/hash.ts";
import type { IntentOf } from "../../plans/intents.ts";
import type { Item } from "../../plans/items.ts";
import { isProtectedPath } from "../../plans/protected-paths.ts";
import { plural } from "../../prompts/markdown.ts";
import type { MissionContext } from "../mission.ts";
import { gateRule } from "./gate.ts";
import { Memo } from "./memo.ts";
import { mine } from "./mine.ts";
import { dataOf } from "./proposals.ts";
import { isLintConfig, readCommitTree } from "./tree/files.ts";

export type ProposalOutcome = { summary: string } & (
  | { kind: "proposed"; intent: IntentOf<"create_pull_request">; ruleId: string }
  /** `none` follows from the commit alone. `refused` depends on what is installed, too. */
  | { kind: "none" | "refused" }
);

/** How many rules are put through the gate in one run. */
const MOST_ATTEMPTS = 3;

export async function propose(context: MissionContext, earlier: Item[]): Promise<ProposalOutcome> {
  const { source, commit, settings, progress } = context;
  const files = await readCommitTree(source.root, commit);
  const skip = [...(settings.miner?.skip ?? []), ...earlier.flatMap((item) => dataOf(item).name ?? [])];
  // Skip rules that the gate has refused, until the lint set-up changes.
  const memo = await Memo.open(source.cacheDir, "refused");
  const setUp = sha256(
    JSON.stringify([settings, [...files].filter(([file]) => isLintConfig(file) || file === "package.json")]),
  );
  const refused = memo.get<string[]>(setUp) ?? [];
  const known = new Set([...earlier.map(({ key }) => key), ...refused]);
  const mining = await mine(source, {
    commit,
    files,
    settings: { ...settings.miner, skip },
    limit: MOST_ATTEMPTS,
    known,
    skipsDormant: true,
    progress,
  });
  const read = `${plural(mining.commits, "commit")}${mining.shallow ? " of a shallow clone" : ""}`;
  if (mining.rules.length === 0)
    return { kind: "none", summary: `Found no new convention worth a rule in ${read}.` };

  const [{ stageRule }, { pullRequestFor }] = await Promise.all([
    import("./proposal/write.ts"),
    import("./proposal/pull-request.ts"),
  ]);
  const copy = await context.checkout();
  await checkLintable(copy, settings.scan);
  const refusals: string[] = [];
  for (const mined of mining.rules) {
    progress(`Trying ${mined.name}`);
    const staged = await stageRule(copy, mined, files, settings);
    const result =
      staged && !staged.paths.some(isProtectedPath)
        ? await gateRule(copy, staged.trialSettings, staged.rule)
        : undefined;
    if (staged && result?.passed) {
      const intent = await pullRequestFor({ mined, staged, ...result }, copy, files, context);
      const summary = `Proposed ${mined.name}, from ${read}. It reports ${plural(result.violations.length, "place")} today.`;
      return { kind: "proposed", intent, ruleId: staged.rule.ruleId, summary };
    }
    const { check = "loads", detail = "It has no place in the ESLint config." } =
      result?.passed === false ? result : {};
    refusals.push(`${mined.name} (${check}: ${detail})`);
    // Do not remember these two failures: a missing dependency also causes them.
    if (check !== "loads" && check !== "tests") {
      memo.set(setUp, [...(memo.get<string[]>(setUp) ?? []), mined.key]);
      await memo.save();
    }
    await git(copy.root, ["checkout", "--quiet", "--", "."]);
    for (const file of staged?.paths ?? []) await git(copy.root, ["clean", "--quiet", "--force", "--", file]);
  }
  return { kind: "refused", summary: `No rule passed its checks: ${refusals.join("; ")}` };
}
