import { FactoryError } from "./errors.ts";

export const DAY_MS = 86_400_000;

/** A mistyped year in `--date` leaps further than this, and acting out the weeks of a grade does not. */
export const LONGEST_LEAP_DAYS = 180;

/** Days since 1970, of a date written YYYY-MM-DD. */
export const dayNumber = (date: string): number => Date.parse(date) / DAY_MS;

export const startOfDay = (instant: number): number => Math.floor(instant / DAY_MS) * DAY_MS;

export const timestamp = (instant: number): string => new Date(instant).toISOString();

/** The UTC date of an instant, as YYYY-MM-DD. */
export function utcDate(instant: number): string {
  return timestamp(instant).slice(0, 10);
}

export function checkDate(text: string): string {
  const instant = Date.parse(`${text}T00:00:00Z`);
  if (Number.isNaN(instant) || utcDate(instant) !== text) {
    throw new FactoryError(
      "bad_date",
      `"${text}" is not a date.`,
      "Write a real date as YYYY-MM-DD, such as 2027-01-31.",
    );
  }
  return text;
}
