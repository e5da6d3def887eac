import { scanCommit } from "../../checkout/scan/scan-commit.ts";
import { resetCopy } from "../../checkout/scratch.ts";
import { checkLintable, isPluginWithoutConfig } from "../../checkout/scan/roots.ts";
import { sha256 } from "../../plans/hash.ts";
import type { IntentOf } from "../../plans/intents.ts";
import type { Item } from "../../plans/items.ts";
import { plural } from "../../prompts/markdown.ts";
import type { MissionContext } from "../mission.ts";
import { Memo } from "./memo.ts";
import { mine } from "./mine.ts";
import { dataOf } from "./proposals.ts";
import { isLintConfig, readCommitTree } from "./tree/files.ts";

export type ProposalOutcome = { summary: string } & (
  | { kind: "proposed"; intent: IntentOf<"create_pull_request">; ruleId: string }
  /** `none` follows from the commit alone. `refused` depends on what is installed, too. */
  | { kind: "none" | "refused" }
);

/** How many rules are linted with in one run. */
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
  const known = new Set([...earlier.flatMap((item) => [item.key, ...(dataOf(item).keys ?? [])]), ...refused]);
  const mining = await mine(source, {
    commit,
    files,
    settings: { ...settings.miner, skip },
    limit: Infinity,
    known,
    skipsDormant: true,
    progress,
  });
  const read = `${plural(mining.commits, "commit")}${mining.shallow ? " of a shallow clone" : ""}`;
  if (mining.rules.length === 0)
    return { kind: "none", summary: `Found nothing new that is worth a rule, in the code and ${read}.` };

  const [{ prepareRule }, { pullRequestFor }] = await Promise.all([
    import("./proposal/prepare.ts"),
    import("./proposal/pull-request.ts"),
  ]);
  const copy = await context.checkout();
  if (await isPluginWithoutConfig(copy, settings.scan))
    return { kind: "none", summary: "This plugin has no ESLint config to add a rule to." };
  await checkLintable(copy, settings.scan);
  const base = await scanCommit(source, commit, settings.scan, context.checkout);
  if (Object.keys(base.linted).length === 0)
    return {
      kind: "refused",
      summary: `No rule could be tried, since ESLint linted nothing. ${base.cause ?? ""}`.trim(),
    };
  const workspace = { copy, commit, files, base, settings, progress };
  const refusals: string[] = [];
  let attempts = 0;
  for (const mined of mining.rules) {
    progress(`Trying ${mined.name}`);
    const result = await prepareRule(workspace, mined);
    if (!("check" in result)) {
      const intent = await pullRequestFor(mined, result, workspace, context.webUrl);
      const summary = `Proposed ${mined.name}, from ${read}. It reports ${plural(result.violations.length, "place")} today.`;
      return {
        kind: "proposed",
        intent,
        ruleId: dataOf({ data: intent.data, title: mined.name }).rule,
        summary,
      };
    }
    const { check, detail } = result;
    refusals.push(`${mined.name} (${check}: ${detail})`);
    // Do not remember what a missing dependency can also cause.
    if (check !== "loads" && check !== "tests" && base.verdict !== "failed") {
      memo.set(setUp, [...(memo.get<string[]>(setUp) ?? []), mined.keys[0]]);
      await memo.save();
    }
    if (check === "placed") continue;
    await resetCopy(copy.root, commit);
    if (++attempts === MOST_ATTEMPTS) break;
  }
  return { kind: "refused", summary: `No rule passed its checks: ${refusals.join("; ")}` };
}
