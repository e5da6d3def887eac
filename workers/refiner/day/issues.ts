import { sha256 } from "../../../plans/hash.ts";
import { limits, type IntentOf } from "../../../plans/intents.ts";
import type { Json } from "../../../plans/schema.ts";
import { permalink, shellWord, shorten } from "../../../prompts/markdown.ts";
import { render } from "../../../prompts/render.ts";
import type { MissionContext } from "../../mission.ts";
import { checks, isAboutFix } from "../checks.ts";
import { byHarm, isSerious, type RuleFinding, type Place } from "../finding.ts";
import { inTurns } from "../in-turns.ts";
import { Reproducer } from "../reproducer.ts";
import { splitRuleId } from "../rule-id.ts";
import { isOutstanding, type IssueData, type Rechecked } from "./filed.ts";

export const MOST_OPEN = 6;
const MOST_OPEN_PER_RULE = 3;
const MOST_PLACES = 10;

export const keyOf = ({ rule, check, cause }: Pick<RuleFinding, "rule" | "check" | "cause">): string =>
  `${shorten(rule, 200)} ${check} ${sha256(cause).slice(0, 12)}`;

export function dataOf(finding: RuleFinding, enabled: boolean): IssueData {
  const fields = Object.keys(Reproducer.properties) as (keyof Reproducer)[];
  const reproducer = Object.fromEntries(fields.map((field) => [field, finding[field]])) as Reproducer;
  return { version: 1, enabled, reproducer };
}

type Alike = Pick<Reproducer, "rule" | "ruleFile" | "check" | "fault" | "site">;

/** A rule's id changes when the config begins or ceases to load its file. */
const isSameRule = (a: Alike, b: Alike): boolean =>
  a.rule === b.rule ||
  (a.ruleFile !== undefined &&
    a.ruleFile === b.ruleFile &&
    splitRuleId(a.rule).name === splitRuleId(b.rule).name);

/** One faulty fixer fails several checks, and which of them is seen first can change from day to day. */
const isSameFixer = (a: Alike, b: Alike): boolean =>
  [a, b].every(({ check }) => check && isAboutFix(check) && check !== "lost-comment") &&
  // An issue of an earlier release names no fault.
  (a.fault ?? b.fault) === (b.fault ?? a.fault);

/** Whether two findings are most likely one bug. */
function isAlike(finding: RuleFinding, other: Alike): boolean {
  if (other.check !== finding.check) return isSameRule(other, finding) && isSameFixer(other, finding);
  return isSameRule(other, finding) || (other.site !== undefined && other.site === finding.site);
}

export interface Triage {
  toFile: RuleFinding[];
  /** These are serious, and wait until fewer issues are open. */
  waiting: RuleFinding[];
  /** For the discussion. */
  unfiled: RuleFinding[];
}

/** `room` is how many issues this Claim may create. */
export function triage(
  findings: readonly RuleFinding[],
  filed: readonly Rechecked[],
  usedKeys: ReadonlySet<string>,
  room: number,
): Triage {
  // An issue that was closed without a fix, or whose rule was silenced, covers all that is like it.
  const unfixed = filed.filter(({ status, cameBack }) => status !== "fixed" && !cameBack);
  const fresh = findings.filter(
    (finding) =>
      (!usedKeys.has(keyOf(finding)) ||
        filed.some(({ item, cameBack }) => cameBack && item.key === keyOf(finding))) &&
      !unfixed.some((each) => !isOutstanding(each) && isAlike(finding, each.reproducer)),
  );
  const fits = (finding: RuleFinding): boolean =>
    Buffer.byteLength(JSON.stringify(dataOf(finding, true))) <= limits.dataBytes;
  const serious = fresh.filter((finding) => room > 0 && isSerious(finding) && fits(finding));

  const open: Alike[] = filed.filter(isOutstanding).map(({ reproducer }) => reproducer);
  const toFile: RuleFinding[] = [];
  for (const finding of inTurns(serious.toSorted(byHarm), ({ rule }) => rule)) {
    const isFull =
      open.length >= MOST_OPEN ||
      open.filter((other) => isSameRule(other, finding)).length >= MOST_OPEN_PER_RULE;
    if (toFile.length >= room || isFull || open.some((other) => isAlike(finding, other))) continue;
    toFile.push(finding);
    open.push(finding);
  }
  return {
    toFile,
    waiting: serious.filter((finding) => !toFile.includes(finding)),
    unfiled: fresh.filter((finding) => !serious.includes(finding)),
  };
}

export function linked<Where extends Place>(
  { webUrl, commit }: Pick<MissionContext, "webUrl" | "commit">,
  place: Where,
): Where & { label: string; url?: string } {
  return {
    ...place,
    label: `${place.file}:${place.line}`,
    url: webUrl && permalink(webUrl, commit, place.file, place.line),
  };
}

/** `file` is the rule's source, if it is the repository's own. */
export function issueFor(
  context: MissionContext,
  finding: RuleFinding,
  { enabled, file }: { enabled: boolean; file?: string },
): IntentOf<"create_issue"> {
  const { rule, check, code, filename, options, occurrences, module } = finding;
  const body = render("refiner/issue", {
    ...finding,
    headline: checks[check].headline,
    file,
    fileUrl: file && context.webUrl && permalink(context.webUrl, context.commit, file),
    language: /[jt]sx?$/.exec(filename)?.[0] ?? "js",
    options: options.length > 0 && JSON.stringify(options),
    alsoIn: finding.alsoIn?.join(", "),
    hasOutput: finding.output !== undefined,
    output: shorten(finding.output ?? "", 8000),
    count: occurrences.length,
    places: occurrences.slice(0, MOST_PLACES).map((place) => linked(context, place)),
    isAboutFix: isAboutFix(check),
    command: `eslint-factory refine --rule ${shellWord(module ?? rule)}`,
  });
  return {
    type: "create_issue",
    key: keyOf(finding),
    title: shorten(
      `${rule} ${checks[check].headline}: ${shorten(code.replace(/\s+/g, " "), 70)}`,
      limits.title,
    ),
    body,
    data: JSON.parse(JSON.stringify(dataOf(finding, enabled))) as Json,
  };
}
