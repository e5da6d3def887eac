import type { Diagnostic } from "../../checkout/scan/result.ts";
import { allowance } from "../../plans/contract.ts";
import { groupBy } from "../../plans/group-by.ts";
import type { Item } from "../../plans/items.ts";
import { openItems, scopeKeyOf, SKIPPED } from "./backlog.ts";
import { capsOf } from "./caps.ts";
import { isCommented } from "./debt.ts";
import type { Day } from "./issues.ts";

/** What follows a count, when it is one and when it is more. */
type Standing = [one: string, many: string];

const are = (rest: string): Standing => [`is ${rest}`, `are ${rest}`];
const wait = (rest: string): Standing => [`waits ${rest}`, `wait ${rest}`];

const MOST_NUMBERS = 10;

function numbers(items: readonly Item[]): string {
  const listed = items.slice(0, MOST_NUMBERS).map(({ number }) => `#${number}`);
  return listed.join(", ") + (items.length > MOST_NUMBERS ? " and more" : "");
}

/** Accounts for every finding, on a day that puts none in an issue or a fix. */
export function describeWaiting(day: Day): string {
  const { context, debt, backlog } = day;
  const [issues, fixes] = [openItems(context.items, "issue"), openItems(context.items, "pull_request")];
  const holders = new Map<Diagnostic, Item>(
    backlog.tracked.flatMap(({ item, progress }) =>
      item.state === "open" ? progress.open.map((finding) => [finding, item] as const) : [],
    ),
  );
  const holding = (items: Item[]): string =>
    numbers(items.filter((item) => [...holders.values()].includes(item)));
  const [inIssues, inFixes] = [
    are(`in open issues (${holding(issues)})`),
    are(`in open fixes (${holding(fixes)})`),
  ];
  const canFile = context.capabilities.issues && allowance(context.contract, "create_issue") > 0;
  const noRoom = canFile
    ? wait(
        `because "monster.max-open" (${capsOf(context).open}) leaves no room for an issue${issues.length + fixes.length > 0 ? ` beside ${numbers([...issues, ...fixes])}` : ""}`,
      )
    : wait("because issues are turned off");
  const isFull = issues.length + fixes.length >= capsOf(context).open;
  const inTheWay = isFull ? [...issues, ...fixes] : fixes;
  const forFix = wait(
    inTheWay.length > 0 ? `for a fix, behind ${numbers(inTheWay)}` : "for a later day's fix",
  );

  const standingOf = (key: string, own: Set<Item | undefined>, finding: Diagnostic): Standing => {
    const holder = holders.get(finding);
    if (holder) return holder.kind === "issue" ? inIssues : inFixes;
    const declined = backlog.declined.get(key);
    if (declined) return are(declined === SKIPPED ? declined : `declined (${declined})`);
    if (backlog.refused.has(finding)) return are("in files that you said no to");
    if (day.awaitingConfig.has(finding)) return are("for the config to end");
    if (backlog.covered.issue.has(finding)) return are("declined in a closed item");
    const awaitsFix = day.awaitingFix.has(finding);
    if (!awaitsFix && isCommented(finding))
      return [
        "is under a disable comment, with no proven fix",
        "are under disable comments, with no proven fix",
      ];
    const harmless = !awaitsFix && day.harmless.get(finding);
    if (harmless) return are(`harmless (${harmless}), with no issue unless you name the rule with \`next\``);
    const ahead = (awaitsFix ? fixes : issues).filter((item) => scopeKeyOf(item) === key || own.has(item));
    if (ahead.length > 0) return wait(`until ${numbers(ahead)} is closed`);
    return awaitsFix ? forFix : noRoom;
  };
  const standings = [...debt.groups].flatMap(([key, { findings }]) => {
    // An item keeps its key when its files get another owner.
    const own = new Set(findings.map((finding) => holders.get(finding)));
    return findings.map((finding) => standingOf(key, own, finding));
  });
  return [...groupBy(standings, ([one]) => one)]
    .map(([one, all]) => `${all.length} ${all.length === 1 ? one : all[0]?.[1]}`)
    .join("; ");
}
