import type { AppliedFix } from "../runner/trial.ts";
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
