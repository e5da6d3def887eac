import { Type, type Static } from "@sinclair/typebox";
import { ruleOf, type Diagnostic } from "../../checkout/scan/result.ts";
import { groupBy } from "../../plans/group-by.ts";
import { limits } from "../../plans/intents.ts";
import { oneOf } from "../../plans/schema.ts";
import type { Backlog } from "./backlog.ts";
import { isSuppressed, type Debt } from "./debt.ts";
import { packCells, type DebtCell } from "./debt-cells.ts";
import { Grounds } from "./grounds.ts";

const strings = Type.Array(Type.String());
const count = Type.Integer();

/** One rule in one owner's files. Older runs recorded only `count`. */
const DebtRow = Type.Object({
  rule: Type.String(),
  /** Empty for unowned files. Absent where the row sums all owners. */
  owner: Type.Optional(Type.String()),
  /** The open findings. */
  count,
  /** Those in a suppressions file, or under a disable comment that is no decision. */
  suppressed: Type.Optional(count),
  /** Of both together, those that a fix was shown to remove. */
  fixable: Type.Optional(count),
  /** Those that have an edit which was not tried yet. Where this is 0, `fixable` is all that `fix` can remove. */
  untried: Type.Optional(count),
});

/** For each rule, today's debt is the earlier debt less `fixed`, `silenced` and `unknown`, plus `added`. */
const DebtChanges = Type.Object({
  /** The factory date and the commit of the scan that today's is compared with. */
  since: Type.Object({ date: Type.String(), commit: Type.String() }),
  /** Only the rules with a change. */
  rules: Type.Array(
    Type.Object({
      rule: Type.String(),
      fixed: count,
      /** Those of `fixed` that were suppressed. */
      fixedSuppressed: count,
      /** No longer debt, though not fixed: by the config, or by a comment that is a decision. */
      silenced: count,
      /** In files that ESLint could not judge. Negative on the day that it judges them again. */
      unknown: count,
      /** From open to suppressed. They are still debt. */
      moved: count,
      added: count,
      /** Those of `added` that came suppressed, as under a new preset with a baseline. */
      addedSuppressed: count,
    }),
  ),
});
export type DebtChanges = Static<typeof DebtChanges>;

/** The time of the scan is that of the run, which the ledger holds. */
export const MonsterEvidence = Type.Object({
  commit: Type.String(),
  verdict: oneOf(["clean", "findings", "failed"]),
  /** After a failed scan the counts may be too low. */
  debt: Type.Array(DebtRow),
  /** The sums by owner, where `debt` has only those by rule. */
  owners: Type.Optional(Type.Array(Type.Object({ owner: Type.String(), count, suppressed: count }))),
  /** The same debt by rule and file, from `packCells`. */
  cells: Type.Optional(Type.String()),
  /** Of today's fix. */
  grounds: Type.Optional(Grounds),
  /** Findings under a disable comment that is a decision. They are no debt. */
  decided: Type.Optional(count),
  /** What became of all of the debt. Absent on the first day, and whenever no earlier scan is in the cache. */
  changes: Type.Optional(DebtChanges),
  /** Set if the scan failed on so few files that its counts still show the trend. */
  countable: Type.Optional(Type.Boolean()),
  /**
   * Findings that this run newly put in an issue or a pull request, by ids that stay the same on later days.
   * `item` is the key of a new output, or the number of an updated issue. Of a large fix, this is a sample.
   */
  assigned: Type.Array(
    Type.Object({ item: Type.Union([Type.String(), Type.Integer()]), fingerprints: strings }),
  ),
  /** Findings of open items and of the last 35 days that are shown to be really gone. */
  fixed: strings,
  /** Those that are now disabled or ignored. One that moved into a suppressions file is still open. */
  silenced: strings,
  /** Those that could not be judged. Without this list, none could be after a failed scan. */
  unknown: Type.Optional(strings),
});
export type MonsterEvidence = Static<typeof MonsterEvidence>;

/** Keeps the evidence within its size limit. */
const LISTED_GROUPS = 600;

/** What became of the findings of open and recent items. */
export function outcomesOf({ tracked }: Backlog): Pick<MonsterEvidence, "fixed" | "silenced" | "unknown"> {
  const recent = tracked.filter((entry) => entry.recent).map(({ progress }) => progress);
  const silenced = new Set(recent.flatMap((progress) => progress.silenced.map(({ id }) => id)));
  const fixed = new Set(recent.flatMap((progress) => progress.fixed).filter((id) => !silenced.has(id)));
  return {
    fixed: [...fixed],
    silenced: [...silenced],
    unknown: recent.flatMap(({ unknown, outOfScope, unexplained }) => [
      ...unknown,
      ...outOfScope,
      ...unexplained,
    ]),
  };
}

export type Prospect = "fixable" | "untried" | "unfixable";

export function countsOf(
  findings: readonly Diagnostic[],
  prospectOf: (finding: Diagnostic) => Prospect,
): Record<"count" | "suppressed" | "fixable" | "untried", number> {
  const suppressed = findings.filter(isSuppressed).length;
  const prospects = groupBy(findings, prospectOf);
  const [fixable = 0, untried = 0] = [prospects.get("fixable")?.length, prospects.get("untried")?.length];
  return { count: findings.length - suppressed, suppressed, fixable, untried };
}

/** The counts add up to the scan's. Of too many groups, the sums by rule and by owner are listed. */
export function debtRows(
  { groups }: Debt,
  prospectOf: (finding: Diagnostic) => Prospect,
): Pick<MonsterEvidence, "debt" | "owners"> {
  const bySize = [...groups.values()].sort((a, b) => b.findings.length - a.findings.length);
  if (bySize.length <= LISTED_GROUPS)
    return {
      debt: bySize.map(({ rule, owner, findings }) => ({ rule, owner, ...countsOf(findings, prospectOf) })),
    };
  const sums = (name: "rule" | "owner") =>
    [...groupBy(bySize, (group) => group[name])].map(
      ([key, own]) =>
        [
          key,
          countsOf(
            own.flatMap(({ findings }) => findings),
            prospectOf,
          ),
        ] as const,
    );
  return {
    debt: sums("rule").map(([rule, counts]) => ({ rule, ...counts })),
    owners: sums("owner").map(([owner, { count, suppressed }]) => ({ owner, count, suppressed })),
  };
}

/** Evidence over its limit would be dropped whole. So what only the report reads is added as far as it fits. */
export function withDetails(
  evidence: MonsterEvidence,
  { findings, groups, ownerOf }: Debt,
  prospectOf: (finding: Diagnostic) => Prospect,
  grounds?: Grounds,
): MonsterEvidence {
  const byFile = [...groupBy(findings, ({ file }) => file)].flatMap(([file, inFile]) =>
    [...groupBy(inFile, ruleOf)].map(([rule, own]) => ({
      file,
      owner: ownerOf(file),
      rule,
      ...countsOf(own, prospectOf),
    })),
  );
  const byOwner = (): DebtCell[] =>
    [...groupBy([...groups.values()], ({ owner }) => owner).values()]
      .flat()
      .map(({ rule, owner, findings: own }) => ({ file: "", owner, rule, ...countsOf(own, prospectOf) }));
  const ifItFits = (whole: MonsterEvidence): MonsterEvidence | undefined =>
    Buffer.byteLength(JSON.stringify(whole)) <= limits.evidenceBytes ? whole : undefined;
  const withCells =
    ifItFits({ ...evidence, cells: packCells(byFile) }) ??
    ifItFits({ ...evidence, cells: packCells(byOwner()) }) ??
    evidence;
  return (grounds && ifItFits({ ...withCells, grounds })) ?? withCells;
}
