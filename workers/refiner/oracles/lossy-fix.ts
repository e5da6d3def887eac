import type { AppliedFix } from "../runner/trial.ts";
import { freeNames } from "../syntax/names.ts";
import { difference, tokensOf } from "../syntax/nodes.ts";
import { faultInFix, quote, type Oracle } from "./oracle.ts";

const wordsAfter = ({ after }: AppliedFix): string | undefined =>
  after.state === "linted"
    ? tokensOf(after.source)
        .filter((token) => !"();".includes(token))
        .join(" ")
    : undefined;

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
  const [usual, kept] = [freeNames(control.source), freeNames(autofix.after.source)];
  const dropped = [...freeNames(autofix.before)].find((name) => !usual.has(name) && !kept.has(name));
  return dropped ? faultInFix(autofix, `drops the value of ${quote(dropped)}`) : undefined;
};
