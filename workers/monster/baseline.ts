import { git } from "../../checkout/git.ts";
import type { Repository } from "../../checkout/repository.ts";
import { ruleOf, type Scan } from "../../checkout/scan/result.ts";
import { scanCommit } from "../../checkout/scan/scan-commit.ts";
import { withScratchCopy } from "../../checkout/scratch.ts";
import { readSettings } from "../../checkout/settings.ts";
import { DAY_MS, timestamp } from "../../plans/date.ts";
import { groupBy } from "../../plans/group-by.ts";
import { arrangeDebt, isCommented } from "./debt.ts";
import { openHistory } from "./moves.ts";
import { followFindings } from "./progress.ts";
import { trackFiles } from "./record.ts";
import { settleVanished } from "./vanished/settle.ts";
import type { PriorValue } from "../worker.ts";

/** The share of debt that was really fixed in the `days` before adoption. */
export async function priorValue(
  source: Repository,
  adoption: { commit: string; adoptedAt: string },
  days: number,
): Promise<PriorValue> {
  const opening = timestamp(Date.parse(adoption.adoptedAt) - days * DAY_MS);
  const earlier = await git(source.root, [
    "rev-list",
    "-1",
    "--first-parent",
    `--before=${opening}`,
    adoption.commit,
  ]);
  if (!earlier) return { because: `the history does not reach ${days} days before adoption` };

  const before = await scanAt(source, earlier, { isPast: true });
  if (before.verdict === "failed")
    return { because: `the commit of ${days} days earlier could not be scanned` };
  const oldDebt = arrangeDebt(before, () => "");
  // Findings under a disable comment get no issue, and counting them would make the baseline easy to beat.
  const owed = oldDebt.findings.filter((finding) => !isCommented(finding));
  if (owed.length === 0) return { because: `there was no debt ${days} days before adoption` };
  const after = await scanAt(source, adoption.commit);
  if (after.verdict === "failed") return { because: "the adoption commit could not be scanned" };

  const newDebt = arrangeDebt(after, () => "");
  const history = await openHistory(source.root, adoption.commit);
  const moves = await history.movesSince(earlier);
  const groups = [...groupBy(owed, ruleOf)].map(([rule, findings]) => {
    const files = trackFiles(oldDebt, rule, findings);
    const record = { version: 1 as const, rule, owner: "", part: 1, date: opening, commit: earlier, files };
    return { ...followFindings(record, newDebt, moves), followsMoves: true };
  });
  const settings = await readSettings(source.root);
  await settleVanished(
    { source, commit: adoption.commit, settings, progress() {} },
    newDebt,
    history,
    groups,
  );
  const fixed = groups.flatMap(({ progress }) => progress.fixed);
  return {
    measured: { value: fixed.length / owed.length, commits: [earlier, adoption.commit] },
    because: `${fixed.length} of ${owed.length} diagnostics were fixed in the ${days} days before adoption`,
  };
}

async function scanAt(source: Repository, commit: string, options?: { isPast: boolean }): Promise<Scan> {
  const { scan } = await readSettings(source.root);
  return withScratchCopy(source, commit, (copy) =>
    scanCommit(source, commit, scan, async () => copy, options),
  );
}
