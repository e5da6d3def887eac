import path from "node:path";
import { Type } from "@sinclair/typebox";
import { allowance } from "../../plans/contract.ts";
import { box, DASHBOARD_KEY, isDashboard, tickId } from "../../plans/dashboard.ts";
import { groupBy } from "../../plans/group-by.ts";
import { limits, type IntentOf, type OutputIntent } from "../../plans/intents.ts";
import type { Item } from "../../plans/items.ts";
import { matches, type Json } from "../../plans/schema.ts";
import { render } from "../../prompts/render.ts";
import type { Backlog } from "./backlog.ts";
import { isCommented, type Debt } from "./debt.ts";
import { OVERVIEW_KEY } from "./discussion.ts";
import type { IssueContext } from "./issue-intents.ts";
import { labels } from "./steering.ts";

const TITLE = "Lint dashboard";
const OFFERED_RULES = 12;
const OFFERED_FILES = 3;

/** A dashboard that stands in for the overview keeps the overview's data. */
const WithOverview = Type.Object({
  overview: Type.Record(Type.String(), Type.Unsafe<Json>({})),
});

/** Plans the overview discussion for a context. */
type PlanOverview = (context: IssueContext) => OutputIntent[];

/** One that was deleted is listed as withdrawn, so that a new one takes over its answers. */
const dashboardIn = ({ items }: IssueContext): Item | undefined =>
  items.findLast((item) => isDashboard(item) && item.state !== "withdrawn");

/** The output that the dashboard may need today, for which the issues must leave room. */
export function roomForDashboard(context: IssueContext): Pick<OutputIntent, "type">[] {
  if (!context.capabilities.dashboard) return [];
  return [{ type: dashboardIn(context) ? "update_issue" : "create_issue" }];
}

/** The issue with the tick boxes, as it should read once the day's other `intents` are delivered. */
export function planDashboard(
  { context, debt, backlog }: { context: IssueContext; debt: Debt; backlog: Backlog },
  intents: readonly OutputIntent[],
  planOverview: PlanOverview,
): OutputIntent[] {
  const [needed] = roomForDashboard(context);
  if (!needed || allowance(context.contract, needed.type) === 0) return [];
  const current = dashboardIn(context);
  if (current && current.state !== "open" && !current.closedByBot) return [];
  if (!current && debt.findings.every(isCommented)) return [];
  // A scan that failed without findings says nothing about the debt.
  if (debt.groups.size === 0 && debt.scan.verdict === "failed") return [];

  const overview = context.capabilities.discussions ? undefined : standIn(context, current, planOverview);
  const boxes = render("monster/dashboard", boxesFor(debt, backlog, openTitles(context.items, intents)));
  const whole = overview ? `${boxes}\n\n# ${overview.title}\n\n${overview.body}` : boxes;
  const body = whole.length > limits.body ? whole.slice(0, whole.lastIndexOf("\n", limits.body)) : whole;
  const data = { version: 1, answered: (current?.ticks ?? []).map(tickId), overview: overview?.data ?? null };
  if (!current) return [{ type: "create_issue", key: DASHBOARD_KEY, title: TITLE, body, data }];
  if (current.state === "open" && current.body.replaceAll("\r\n", "\n") === body) return [];
  const status = current.closedByBot ? "open" : undefined;
  return [{ type: "update_issue", issue_number: current.number, status, body, data }];
}

/** The overview as the discussion would have it, going on from the data that the dashboard has kept. */
function standIn(
  context: IssueContext,
  dashboard: Item | undefined,
  planOverview: PlanOverview,
): IntentOf<"create_discussion"> | undefined {
  const plan = (items: Item[]): IntentOf<"create_discussion"> | undefined =>
    planOverview({ ...context, items, capabilities: { ...context.capabilities, discussions: true } }).find(
      (intent) => intent.type === "create_discussion",
    );
  const kept = matches(WithOverview, dashboard?.data) && dashboard.data.overview;
  if (!dashboard || !kept) return plan(context.items);
  // Without its digest, the overview is written out even if it has not changed.
  const data = { ...kept, digest: "" };
  return plan([
    ...context.items,
    { ...dashboard, kind: "discussion", key: OVERVIEW_KEY, state: "open", data },
  ]);
}

/** Today's items have no number yet, so a box names its item by title. */
function openTitles(
  items: readonly Item[],
  intents: readonly OutputIntent[],
): { kept: string[]; added: string[] } {
  const edits = intents.filter((intent) => intent.type === "update_issue" || intent.type === "close_issue");
  const kept = items
    .filter((item) => item.state === "open" && item.kind !== "discussion" && !isDashboard(item))
    .flatMap(({ number, title }) => {
      const edit = edits.find(({ issue_number }) => issue_number === number);
      return edit?.type === "close_issue" ? [] : (edit?.title ?? title);
    });
  const added = intents.flatMap((intent) =>
    intent.type === "create_issue" || intent.type === "create_pull_request" ? intent.title : [],
  );
  return { kept, added };
}

function boxesFor(debt: Debt, backlog: Backlog, { kept, added }: ReturnType<typeof openTitles>): object {
  const { steering, refused } = backlog;
  const wanted = [...debt.groups]
    .filter(([key]) => !backlog.declined.has(key))
    .flatMap(([, { rule, findings }]) =>
      findings.flatMap((one) => (refused.has(one) ? [] : { rule, file: one.file })),
    );
  const byRule = groupBy(wanted, ({ rule }) => rule);
  const rules = [...byRule.keys()].slice(0, OFFERED_RULES);
  const next = steering.next.filter((rule) => byRule.has(rule) || debt.scan.verdict === "failed");
  const inForce = new Set([
    ...next.map(labels.next),
    ...steering.noes.filter(({ item }) => isDashboard(item)).map((no) => labels.no(no.rule, no)),
  ]);
  const offer = (all: string[]): string[] =>
    all.flatMap((label) => (inForce.has(label) ? [] : box(label, false)));
  const placesOf = (rule: string): string[] =>
    busiestPlaces((byRule.get(rule) ?? []).map(({ file }) => file));
  return {
    inForce: [...inForce].map((label) => box(label, true)),
    unread: steering.unread.map((label) => box(label, true)),
    next: offer(rules.map(labels.next)),
    pause: offer(rules.map(labels.pause)),
    places: offer(rules.flatMap((rule) => placesOf(rule).map((path) => labels.no(rule, { path })))),
    // An item that was ticked, and is still open, waits for room under the day's limit.
    close: [
      ...kept.map((title) => box(labels.close(title), steering.closing.includes(title))),
      ...added.map((title) => box(labels.close(title), false)),
    ].sort((a, b) => (a.slice(6) < b.slice(6) ? -1 : 1)),
  };
}

/** The folder and the files that have the most findings. `files` has one entry a finding. */
function busiestPlaces(files: readonly string[]): string[] {
  const mostFirst = (names: readonly string[]): string[] =>
    [...groupBy(names, String)].sort(([, a], [, b]) => b.length - a.length).map(([name]) => name);
  const distinct = mostFirst(files);
  const [folder = "."] = mostFirst(files.map((file) => path.posix.dirname(file)));
  const isShared = distinct.filter((file) => file.startsWith(`${folder}/`)).length > 1;
  return [...(isShared ? [folder] : []), ...distinct.slice(0, OFFERED_FILES)];
}
