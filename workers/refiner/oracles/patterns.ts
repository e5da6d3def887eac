import type { AppliedFix } from "../runner/trial.ts";
import { covers, difference, is, nodesOf, type Source } from "../syntax/nodes.ts";
import { faultInFix, quote, type Oracle } from "./oracle.ts";

const ASCII = Array.from({ length: 128 }, (_, code) => String.fromCharCode((code + 32) % 128));
/** Texts this few and this short are quick to match, whatever the pattern. */
const MOST_LETTERS = 7;

/** The regular expression that a fix rewrites, before and after. Undefined if the fix changes anything else. */
function rewrittenPattern({ before, after, output }: AppliedFix): [RegExp, RegExp] | undefined {
  if (after.state !== "linted") return undefined;
  const changedIn = (source: Source, otherText: string): RegExp | undefined => {
    const { range } = difference(source.text, otherText);
    const node = nodesOf(source).find((each) => "regex" in each && covers(each.range, range));
    // These two flags make a match depend on the one before it.
    return is(node, "Literal") && node.value instanceof RegExp
      ? new RegExp(node.value, node.value.flags.replace(/[gy]/g, ""))
      : undefined;
  };
  const [old, fixed] = [changedIn(before, output), changedIn(after.source, before.text)];
  // Whether a flag alone matters depends on how the pattern is used.
  return old && fixed && old.source !== fixed.source ? [old, fixed] : undefined;
}

/** Each ASCII character, and up to three of the pattern's own in a row. */
function textsFor({ source }: RegExp): string[] {
  const letters = [...new Set(`a1${source.replace(/\\\w|[\\[\](){}?*+|^]/g, "")}`)].slice(0, MOST_LETTERS);
  const longer = (texts: string[]): string[] => texts.flatMap((text) => letters.map((each) => text + each));
  return [...ASCII, ...longer(letters), ...longer(longer(letters))];
}

const matchOf = (pattern: RegExp, text: string): string | undefined => pattern.exec(text)?.[0];

const textTellingApart = ([old, fixed]: [RegExp, RegExp]): string | undefined =>
  textsFor(old).find((text) => matchOf(old, text) !== matchOf(fixed, text));

const quoted = (text?: string): string => (text === undefined ? "nothing" : quote(JSON.stringify(text)));

/** The fix changes what a pattern matches, although its fix of the control is seen not to. */
export const changedPattern: Oracle = ({ autofix }, control) => {
  const patterns = autofix && rewrittenPattern(autofix);
  const usual = patterns && control?.autofix && rewrittenPattern(control.autofix);
  if (!usual || control.autofix?.report.messageId !== autofix.report.messageId) return undefined;
  const text = textTellingApart(patterns);
  if (text === undefined || textTellingApart(usual) !== undefined) return undefined;
  if (!textsFor(usual[0]).some((each) => matchOf(usual[0], each))) return undefined;
  const [was, now] = patterns.map((pattern) => quoted(matchOf(pattern, text)));
  return faultInFix(
    autofix,
    `changes a pattern: in ${quoted(text)} it matches ${was}, and afterwards ${now}`,
  );
};
