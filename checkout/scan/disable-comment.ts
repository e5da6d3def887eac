import { lineBreak } from "./line-break.ts";

/** The disable comment that hides a finding. */
export interface DisableComment {
  /** Where it starts. */
  offset: number;
  /** The rules that it names. With none, it hides all. */
  rules: string[];
  /** It gives a reason, has a comment right above it, or turns every rule off for a stretch of code. */
  isDecision: boolean;
}

/** The reason on the comments that the miner adds. What they hide is debt, since nobody decided to keep it. */
export const PREDATES_RULE = "older than this rule";

const directive =
  /\/\/[ \t]*eslint-disable(-next-line|-line)(?![\w-])(.*)|\/\*\s*eslint-disable(-next-line|-line)?(?![\w-])([^]*?)\*\//g;
/** A doc comment describes the code, and another tool's directive explains nothing. */
const explanation = /^\s*(\/\/|\{?\/\*(?!\*))(?!\s*(eslint|@ts-|prettier-|biome-|oxlint-)).*\p{L}/u;

/** ESLint says that a comment hides a finding, but not which one. Undefined where none is found. */
export function disableCommentFinder(
  text: string,
): (rule: string, line: number) => DisableComment | undefined {
  const lines = text.split(lineBreak);
  const byLine = new Map<number, DisableComment[]>();
  const blocks: (DisableComment & { line: number })[] = [];
  let [line, counted] = [1, 0];
  for (const { 0: whole, 1: ofLine, 2: lineRest, 3: ofBlock, 4: blockRest, index } of text.matchAll(
    directive,
  )) {
    line += text.slice(counted, index).split(lineBreak).length - 1;
    counted = index;
    const reach = ofLine ?? ofBlock;
    const [names = "", reason = ""] = (lineRest ?? blockRest ?? "").split(/\s-{2,}\s/);
    const rules = names.match(/[^\s,"']+/g) ?? [];
    const isExplained =
      reason.trim() === "" ? explanation.test(lines[line - 2] ?? "") : reason.trim() !== PREDATES_RULE;
    const comment = { offset: index, rules, isDecision: isExplained || (!reach && rules.length === 0) };
    const hidden = reach === "-line" ? line : line + whole.split(lineBreak).length;
    if (reach) byLine.set(hidden, [...(byLine.get(hidden) ?? []), comment]);
    else blocks.push({ ...comment, line });
  }
  return (rule, at) => {
    const hides = ({ rules }: DisableComment): boolean => rules.length === 0 || rules.includes(rule);
    return byLine.get(at)?.find(hides) ?? blocks.findLast((block) => block.line <= at && hides(block));
  };
}
