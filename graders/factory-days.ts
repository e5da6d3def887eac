import { DAY_MS, LONGEST_LEAP_DAYS, startOfDay } from "../plans/date.ts";

/** A Work's admission. Both are Unix milliseconds. */
export interface Admission {
  enqueued: number;
  /** The start of the day that `run --date` asked for. */
  asked: number;
}

const isReal = ({ enqueued, asked }: Admission): boolean => asked === startOfDay(enqueued);

/**
 * The day on which each admission counts, given in ledger order. That is the day asked for, but a mistyped one
 * counts as the real day, and time never runs backwards: either could change a grade that is final.
 */
export function factoryDays(admissions: readonly Admission[]): number[] {
  const [firstReal, lastReal] = [admissions.findIndex(isReal), admissions.findLastIndex(isReal)];
  let reached = -Infinity;
  return admissions.map(({ enqueued, asked }, index) => {
    const today = startOfDay(enqueued);
    if (firstReal >= 0 && index >= firstReal) reached = Math.max(reached, today);
    const isBetweenRealDays = firstReal < index && index < lastReal;
    const isLeap = asked - Math.max(reached, today) > LONGEST_LEAP_DAYS * DAY_MS;
    // A leap was meant if the next day goes on from it.
    const isMistyped =
      isLeap && !((admissions.slice(index).find((next) => next.asked !== asked)?.asked ?? 0) > asked);
    reached = Math.max(reached, isBetweenRealDays || isMistyped ? today : asked);
    return reached;
  });
}

/** Whether the real clock has any say. It has none where every day was acted out in the past. */
export const followsClock = (admissions: readonly Admission[]): boolean =>
  admissions.length === 0 || admissions.some(({ enqueued, asked }) => asked >= startOfDay(enqueued));
