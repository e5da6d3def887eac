import { gitIfPresent } from "../../checkout/git.ts";
import { Slot } from "../../checkout/scan/cache/store.ts";
import { ruleOf, type Diagnostic } from "../../checkout/scan/result.ts";
import { groupBy } from "../../plans/group-by.ts";
import type { MissionContext } from "../mission.ts";
import { isCountable, isSuppressed, isUnjudged, type Debt } from "./debt.ts";
import type { DebtChanges } from "./evidence.ts";
import { openHistory, renamesOnly } from "./moves.ts";
import { followFindings } from "./progress.ts";
import { digestOf, trackFiles, type ItemRecord, type TrackedFile } from "./record.ts";
import type { Unsettled } from "./vanished/settle.ts";

// What became of all of the debt since the day before, whether or not it was in an item.

interface Remembered {
  date: string;
  commit: string;
  /** A digest of the findings and of the set-up. It names the slot that holds them. */
  basis: string;
  fixedRules: string[];
}

interface RuleRecord {
  record: ItemRecord;
  wasSuppressed: boolean;
  /** From an older scan, since ESLint has not judged these files again. They were counted as unknown then. */
  isCarried?: boolean;
}

type FollowedRule = Unsettled & RuleRecord & { unjudged: TrackedFile[] };

export interface EarlierDebt {
  /** To be settled along with the items' findings. */
  followed: Unsettled[];
  /** Call it once they are settled. `fixedRules` are the rules of which a finding was ever seen to be fixed. */
  conclude(): Promise<{ changes?: DebtChanges; fixedRules: string[] }>;
}

/** A rerun, or a preview of another branch, leaves an entry that the next day cannot start from. */
const KEPT_SCANS = 3;

/** The earlier scan comes from the cache. Without it, or after a scan that missed many files, no changes are known. */
export async function followEarlierDebt(context: MissionContext, debt: Debt): Promise<EarlierDebt> {
  const { source, commit, date } = context;
  const slot = new Slot<Remembered[]>(source, ["earlier debt"]);
  const kept = (await slot.read()) ?? [];
  const earlier = await latestBefore(context, kept);
  if (!isCountable(debt.scan))
    return { followed: [], conclude: async () => ({ fixedRules: earlier?.fixedRules ?? [] }) };

  const { ruleSets, ruleCode } = debt.scan;
  const basis = digestOf([commit, ruleSets, ruleCode, debt.findings.map(({ fingerprint }) => fingerprint)]);
  const recordsIn = (name: string): Slot<RuleRecord[]> =>
    new Slot(source, name, { folder: "debt", most: KEPT_SCANS + 1 });
  const isSame = earlier?.basis === basis;
  const records = earlier && !isSame ? await recordsIn(earlier.basis).read() : undefined;
  const followed = records ? await follow(context, debt, records) : [];
  return {
    followed,
    async conclude() {
      const rules = records ? tally(debt, followed) : [];
      const fixedToday = rules.flatMap(({ rule, fixed }) => (fixed > 0 ? rule : []));
      const fixedRules = [...new Set([...(earlier?.fixedRules ?? []), ...fixedToday])];
      if (!isSame) await recordsIn(basis).write([...recordsOf(debt, context), ...carriedFrom(followed)]);
      const others = kept.filter((one) => one.commit !== commit || one.date < date);
      await slot.write([{ date, commit, basis, fixedRules }, ...others].slice(0, KEPT_SCANS));
      const since =
        earlier && (records || isSame) ? { date: earlier.date, commit: earlier.commit } : undefined;
      return { changes: since && { since, rules }, fixedRules };
    },
  };
}

async function follow(
  { source, commit }: MissionContext,
  debt: Debt,
  records: RuleRecord[],
): Promise<FollowedRule[]> {
  const history = await openHistory(source.root, commit);
  const followed: FollowedRule[] = [];
  for (const one of records) {
    const moves = renamesOnly(await history.movesSince(one.record.commit));
    const unjudged = one.record.files.filter(({ file }) => isUnjudged(debt.scan, moves.pathNow(file) ?? ""));
    followed.push({ ...one, ...followFindings(one.record, debt, moves), unjudged, followsMoves: true });
  }
  return followed;
}

/** Without these, a file that parses again would have all its findings counted as new. */
function carriedFrom(followed: readonly FollowedRule[]): RuleRecord[] {
  return followed.flatMap(({ record, wasSuppressed, unjudged: files }) =>
    files.length > 0 ? { record: { ...record, files }, wasSuppressed, isCarried: true } : [],
  );
}

async function latestBefore(
  { source, commit, date }: MissionContext,
  kept: readonly Remembered[],
): Promise<Remembered | undefined> {
  for (const one of kept.filter((other) => other.date < date)) {
    const beyond = ["rev-list", "--max-count=1", "--ignore-missing", one.commit, `^${commit}`];
    if (!(await gitIfPresent(source.root, beyond))) return one;
  }
  return undefined;
}

function recordsOf(debt: Debt, { date, commit }: MissionContext): RuleRecord[] {
  return [...groupBy(debt.findings, ruleOf)].flatMap(([rule, all]) =>
    [...groupBy(all, isSuppressed)].map(([wasSuppressed, findings]) => {
      const files = trackFiles(debt, rule, findings).map((tracked) => ({ ...tracked, commented: true }));
      return { wasSuppressed, record: { version: 1, rule, owner: "", part: 1, date, commit, files } };
    }),
  );
}

function tally(debt: Debt, followed: readonly FollowedRule[]): DebtChanges["rules"] {
  const old = new Set<Diagnostic>(followed.flatMap(({ progress }) => progress.open));
  const added = groupBy(
    debt.findings.filter((finding) => !old.has(finding)),
    ruleOf,
  );
  const byRule = groupBy(followed, ({ record }) => record.rule);
  return [...new Set([...byRule.keys(), ...added.keys()])].flatMap((rule) => {
    const total = (of: (one: FollowedRule) => readonly unknown[]): number =>
      (byRule.get(rule) ?? []).reduce((sum, one) => sum + of(one).length, 0);
    const counts = {
      fixed: total(({ progress }) => progress.fixed),
      fixedSuppressed: total(({ progress, wasSuppressed }) => (wasSuppressed ? progress.fixed : [])),
      silenced: total(({ progress }) => progress.silenced),
      unknown:
        total(({ progress }) => [...progress.unknown, ...progress.unexplained]) -
        total(({ record, isCarried }) =>
          isCarried ? record.files.flatMap(({ identities }) => identities) : [],
        ),
      moved: total(({ progress, wasSuppressed }) =>
        wasSuppressed ? [] : progress.open.filter(isSuppressed),
      ),
      added: added.get(rule)?.length ?? 0,
      addedSuppressed: added.get(rule)?.filter(isSuppressed).length ?? 0,
    };
    return Object.values(counts).some(Boolean) ? { rule, ...counts } : [];
  });
}
