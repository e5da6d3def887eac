import { FactoryError } from "./errors.ts";

/** The UTC date of an instant, as YYYY-MM-DD. */
export function utcDate(instant: number): string {
  return new Date(instant).toISOString().slice(0, 10);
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
