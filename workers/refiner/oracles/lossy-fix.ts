import type { AppliedFix } from "../runner/trial.ts";
import { freeNames } from "../syntax/names.ts";
import { difference } from "../syntax/nodes.ts";
import { faultInFix, quote, type Oracle } from "./oracle.ts";

/** Tokens would leave out comments, and some parsers' templates. */
const wordsAfter = ({ after, output }: AppliedFix): string | undefined =>
  after.state === "linted" ? output.replace(/[\s();]/g, "") : undefined;

/** The code has a part that its control lacks. If both are fixed into the same code, the fix dropped it. */
export const lossyFix: Oracle = (trial, control) => {
  const applied = trial.autofix;
  const plain = control?.autofix;
  if (
    !applied ||
    !control ||
    !plain ||
    wordsAfter(applied) === undefined ||
    wordsAfter(applied) !== wordsAfter(plain)
  )
    return undefined;
  const removesOnPurpose = difference(control.example.code, plain.output).text.trim() === "";
  if (removesOnPurpose) return undefined;
  return faultInFix(applied, `drops ${quote(difference(control.example.code, trial.example.code).text)}`);
};

/** The code reads a variable that its control does not, and after the fix nothing reads it. */
export const droppedValue: Oracle = ({ autofix }, control) => {
  if (!autofix || !control?.source || autofix.after.state !== "linted") return undefined;
  if (autofix.edit.text.trim() === "") return undefined;
  const [usual, free] = [freeNames(control.source), freeNames(autofix.after.source)];
  // Scope analysis does not see a name in a tag or a string. A computed key that ends up there was misread.
  const isKept = (name: string): boolean =>
    free.has(name) || (autofix.output.includes(name) && !autofix.before.text.includes(`[${name}]`));
  const dropped = [...freeNames(autofix.before)].find((name) => !usual.has(name) && !isKept(name));
  return dropped ? faultInFix(autofix, `drops the value of ${quote(dropped)}`) : undefined;
};
