import { FactoryError } from "./errors.ts";

export const badOption = (name: string, value: unknown, remedy: string, code = "bad_option"): FactoryError =>
  new FactoryError(code, `${name} cannot be "${String(value)}".`, remedy);

export function parseNumber(name: string, text: string): number {
  if (Number.isFinite(Number(text))) return Number(text);
  throw badOption(name, text, "Give a number.");
}

export function checkCount(name: string, value: number | undefined, code?: string): void {
  if (value !== undefined && !(Number.isSafeInteger(value) && value > 0))
    throw badOption(name, value, "Give a whole number from 1 up.", code);
}
