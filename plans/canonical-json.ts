import { FactoryError } from "./errors.ts";
import { sha256 } from "./hash.ts";

const MAX_DEPTH = 64;

/** The one spelling of a value: no whitespace, keys in UTF-8 byte order, safe integers only. */
export function canonical(value: unknown, depth = 0): string {
  if (depth > MAX_DEPTH) throw notCanonical(`it nests deeper than ${MAX_DEPTH} levels`);
  if (typeof value === "string") {
    if (!value.isWellFormed()) throw notCanonical("a string holds half of a surrogate pair");
    return JSON.stringify(value);
  }
  if (typeof value === "number") {
    if (!Number.isSafeInteger(value) || Object.is(value, -0)) {
      throw notCanonical(`${value === 0 ? "-0" : value} is not a safe integer`);
    }
    return String(value);
  }
  if (value === null || typeof value === "boolean") return String(value);
  if (Array.isArray(value)) return `[${value.map((item) => canonical(item, depth + 1)).join(",")}]`;
  if (typeof value !== "object") throw notCanonical(`JSON has no ${typeof value}`);

  let members = "";
  for (const key of Object.keys(value).sort(compareUtf8)) {
    const member = (value as Record<string, unknown>)[key];
    if (member !== undefined) members += `${members && ","}${canonical(key)}:${canonical(member, depth + 1)}`;
  }
  return `{${members}}`;
}

/** Accepts only what `canonical` writes, so no text has two meanings. */
export function parseCanonical(text: string): unknown {
  const value: unknown = JSON.parse(text);
  // Replay spends most of its time here, and the native writer is several times faster than ours.
  const spelling = isInOrder(value, 0) ? JSON.stringify(value) : canonical(value);
  if (spelling !== text) throw notCanonical("it has spaces, repeated keys or another spelling");
  return value;
}

/** Whether `JSON.stringify` would write this parsed value just as `canonical` does. */
function isInOrder(value: unknown, depth: number): boolean {
  if (depth > MAX_DEPTH) return false;
  if (typeof value === "string") return value.isWellFormed();
  if (typeof value === "number") return Number.isSafeInteger(value);
  if (typeof value !== "object" || value === null) return true;
  if (Array.isArray(value)) return value.every((item) => isInOrder(item, depth + 1));
  let previous: string | undefined;
  for (const key in value) {
    if (!key.isWellFormed() || (previous !== undefined && compareUtf8(previous, key) > 0)) return false;
    if (!isInOrder((value as Record<string, unknown>)[key], depth + 1)) return false;
    previous = key;
  }
  return true;
}

export function digest(value: unknown): string {
  return sha256(canonical(value));
}

export function canonicalBytes(value: unknown): number {
  return Buffer.byteLength(canonical(value));
}

/** UTF-8 sorts by code point. JavaScript's `<` sorts by UTF-16 unit, which puts U+10000 before U+FFFF. */
export function compareUtf8(a: string, b: string): number {
  let index = 0;
  while (index < a.length && a.charCodeAt(index) === b.charCodeAt(index)) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}

function notCanonical(why: string): FactoryError {
  return new FactoryError(
    "not_canonical",
    `The value is not canonical JSON: ${why}.`,
    "Use whole numbers and well-formed text; write fractions as strings.",
  );
}
