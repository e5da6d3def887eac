import { difference, tokensOf } from "../syntax/nodes.ts";
import type { AppliedFix } from "../runner/trial.ts";
import { faultInFix, quote, type Oracle } from "./oracle.ts";

const onlyAutofix = (fixes: AppliedFix[]): AppliedFix | undefined =>
  fixes.find(({ suggestion }) => !suggestion);
const wordsAfter = ({ after }: AppliedFix): string | undefined =>
  after.state === "linted"
    ? tokensOf(after.source)
        .filter((token) => !"();".includes(token))
        .join(" ")
    : undefined;

/** The code says more than its control, so the two must not be fixed into the same thing. */
export const lossyFix: Oracle = (trial, control) => {
  const applied = onlyAutofix(trial.fixes);
  const plain = control && onlyAutofix(control.fixes);
  if (!applied || !plain || wordsAfter(applied) === undefined || wordsAfter(applied) !== wordsAfter(plain))
    return undefined;
  const removesOnPurpose = difference(control.example.code, plain.output).text.trim() === "";
  if (removesOnPurpose) return undefined;
  return faultInFix(applied, `drops ${quote(difference(control.example.code, trial.example.code).text)}`);
};
