import { difference, tokensOf } from "../lab/syntax.ts";
import type { Repair } from "../lab/trial.ts";
import { blame, quote, type Oracle } from "./oracle.ts";

const onlyAutofix = (repairs: Repair[]): Repair | undefined => repairs.find(({ suggestion }) => !suggestion);
const wordsAfter = ({ after }: Repair): string | undefined =>
  after.state === "linted"
    ? tokensOf(after.source)
        .filter((token) => !"();".includes(token))
        .join(" ")
    : undefined;

/** The code says more than its control, so the two must not be fixed into the same thing. */
export const lossyFix: Oracle = (trial, control) => {
  const repair = onlyAutofix(trial.repairs);
  const plain = control && onlyAutofix(control.repairs);
  if (!repair || !plain || wordsAfter(repair) === undefined || wordsAfter(repair) !== wordsAfter(plain))
    return undefined;
  const removesOnPurpose = difference(control.example.code, plain.output).text.trim() === "";
  if (removesOnPurpose) return undefined;
  return blame(repair, `drops ${quote(difference(control.example.code, trial.example.code).text)}`);
};
