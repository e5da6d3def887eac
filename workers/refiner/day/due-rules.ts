import { dayNumber } from "../../../plans/date.ts";
import { isOutstanding, type Rechecked } from "./filed.ts";
import type { HashedRule } from "./survey.ts";
import { failedAt, hasFailed, type Visit } from "./visits.ts";

/** Waiting findings are filed only while fewer issues than this are open, to keep the tracker quiet. */
const FEW_OPEN = 3;
const REVISIT_DAYS = 30;

/** The rules worth examining today: changed ones, then new ones, then those with findings to file, then the stalest. */
export function dueRules(
  rules: readonly HashedRule[],
  visits: readonly Visit[],
  filed: readonly Rechecked[],
  { date, commit }: { date: string; commit: string },
): HashedRule[] {
  const outstanding = filed.filter(isOutstanding);
  const urgencyOf = ({ rule, digest }: HashedRule): number => {
    const visit = visits.find((each) => each.rule === rule);
    if (!visit) return 1e6;
    // A visit under a mistyped date may lie in the future.
    const age = Math.abs(dayNumber(date) - dayNumber(visit.date));
    if (visit.digest === failedAt(commit) && age < REVISIT_DAYS) return 0;
    // Last, so that rules that keep failing cannot crowd out the others.
    if (hasFailed(visit)) return 1 - 1 / (2 + age);
    if (visit.digest !== digest) return 2e6;
    if (visit.waiting === 0 && filed.some(({ cameBack, reproducer }) => cameBack && reproducer.rule === rule))
      return 2e6;
    const hasRoom =
      outstanding.length < FEW_OPEN && !outstanding.some(({ reproducer }) => reproducer.rule === rule);
    if (visit.waiting > 0 && hasRoom) return 1e5;
    return age >= REVISIT_DAYS ? age : 0;
  };
  return rules.filter((rule) => urgencyOf(rule) > 0).sort((a, b) => urgencyOf(b) - urgencyOf(a));
}
