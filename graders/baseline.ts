import { git } from "../checkout/git.ts";
import type { Repository } from "../checkout/repository.ts";
import type { Scan } from "../checkout/scan/result.ts";
import { scanCommit } from "../checkout/scan/scan-commit.ts";
import { withScratchCopy } from "../checkout/scratch.ts";
import { readSettings } from "../checkout/settings.ts";
import { DAY_MS, timestamp } from "../plans/date.ts";
import { arrangeDebt } from "../workers/monster/debt.ts";
import { openHistory } from "../workers/monster/moves.ts";
import { progressOf } from "../workers/monster/progress.ts";
import { trackFiles } from "../workers/monster/record.ts";
import type { Baseline, Definition } from "./contract.ts";
import { attainmentOnly, outcomes } from "./definitions.ts";

export interface Classification {
  baseline: Baseline;
  /** Why, as a phrase. */
  because: string;
}

export const withoutBaseline = (because: string): Classification => ({ baseline: attainmentOnly, because });

/** The monster's measure, before the monster: the share of debt really fixed in the period that ends at adoption. */
export async function monsterBaseline(
  source: Repository,
  { repository, adoption }: Pick<Definition, "repository" | "adoption">,
): Promise<Classification> {
  const days = outcomes["eslint-monster"].maturationDays;
  const opening = timestamp(Date.parse(adoption.adoptedAt) - days * DAY_MS);
  const earlier = await git(source.root, [
    "rev-list",
    "-1",
    "--first-parent",
    `--before=${opening}`,
    adoption.commit,
  ]);
  if (!earlier) return withoutBaseline(`the history does not reach ${days} days before adoption`);

  const before = await scanAt(source, earlier);
  if (before.verdict === "failed")
    return withoutBaseline(`the commit of ${days} days earlier could not be scanned`);
  if (before.verdict === "clean") return withoutBaseline(`there was no debt ${days} days before adoption`);
  const after = await scanAt(source, adoption.commit);
  if (after.verdict === "failed") return withoutBaseline("the adoption commit could not be scanned");

  const [oldDebt, newDebt] = [arrangeDebt(before, () => ""), arrangeDebt(after, () => "")];
  const movesSince = await openHistory(source.root, adoption.commit);
  const moves = await movesSince(earlier);
  const fixed = [...oldDebt.groups.values()].flatMap(({ rule, owner, findings }) => {
    const files = trackFiles(oldDebt, rule, findings);
    const record = { version: 1 as const, rule, owner, part: 1, date: opening, commit: earlier, files };
    return progressOf(record, newDebt, moves).fixed;
  });
  return {
    baseline: {
      mode: "baseline-comparable",
      value: fixed.length / before.diagnostics.length,
      evidenceCutoff: adoption.adoptedAt,
      provenance: [earlier, adoption.commit].map((ref) => ({ repository, kind: "commit", ref })),
    },
    because: `${fixed.length} of ${before.diagnostics.length} diagnostics were fixed in the ${days} days before adoption`,
  };
}

async function scanAt(source: Repository, commit: string): Promise<Scan> {
  const { scan } = await readSettings(source.root);
  return withScratchCopy(source, commit, (copy) => scanCommit(source, commit, scan, async () => copy));
}
