import { Type, type Static } from "@sinclair/typebox";
import { sha256 } from "../../../plans/hash.ts";
import { limits, type IntentOf } from "../../../plans/intents.ts";
import { matches } from "../../../plans/schema.ts";
import { shorten } from "../../../prompts/markdown.ts";
import { render } from "../../../prompts/render.ts";
import type { MissionContext } from "../../mission.ts";
import { checks } from "../checks.ts";
import { isSerious, type RuleFinding } from "../finding.ts";
import type { Rechecked } from "./filed.ts";
import type { Cluster } from "./from-scan.ts";
import { linked } from "./issues.ts";

const KEY = "rule-review";

const MOST_NAMED_RULES = 5;

const Note = Type.Object({
  rule: Type.String(),
  what: Type.String(),
  /** Empty for a minor finding, whose code is not shown. */
  code: Type.String(),
});
type Note = Static<typeof Note>;

/** The notes are kept with the discussion, because a day examines only some rules. */
const DiscussionData = Type.Object({
  version: Type.Literal(1),
  notes: Type.Array(Note),
  digest: Type.String(),
});

export interface Review {
  /** The minor findings, and the serious ones that no issue can hold. */
  unfiled: RuleFinding[];
  /** Whether an earlier note on a rule still stands: the rule exists, and was not examined again today. */
  stillStands(rule: string): boolean;
  clusters: Cluster[];
  filed: Rechecked[];
}

function noteOn(finding: RuleFinding): Note {
  const { rule, check, variation, code } = finding;
  const { headline } = checks[check];
  if (!isSerious(finding)) return { rule, what: headline, code: "" };
  const what = `${headline} (${variation.replaceAll("-", " ")})`;
  return { rule, what, code: shorten(code, 140) || " " };
}

const isInFull = ({ code }: Note): boolean => code !== "";
const gistOf = ({ rule, what }: Note): string => rule + what;

/** One row for each kind of minor finding, most harmful first. */
function kindsOf(notes: readonly Note[]): { what: string; rules: string[]; more: number }[] {
  return Object.values(checks).flatMap(({ headline }) => {
    const alike = notes.filter((note) => !isInFull(note) && note.what === headline);
    const rules = [...new Set(alike.map(({ rule }) => rule))];
    const named = rules.slice(0, MOST_NAMED_RULES);
    return rules.length > 0 ? { what: headline, rules: named, more: rules.length - named.length } : [];
  });
}

/** Undefined unless it would say something that the last one did not. Minor findings only update an open one. */
export function discussionFor(
  context: MissionContext,
  { unfiled, stillStands, clusters, filed }: Review,
): IntentOf<"create_discussion"> | undefined {
  const last = context.items
    .filter(({ kind, key }) => kind === "discussion" && key === KEY)
    .sort((a, b) => b.number - a.number)[0];
  if (last?.state === "rejected" || last?.state === "expired") return undefined;
  const earlier = matches(DiscussionData, last?.data) ? last.data : undefined;

  const known = earlier?.notes ?? [];
  const all = [...unfiled.map(noteOn), ...known.filter(({ rule }) => stillStands(rule))];
  const minor = new Map(all.filter((note) => !isInFull(note)).map((note) => [gistOf(note), note]));
  const notes = [...all.filter(isInFull), ...minor.values()];
  while (Buffer.byteLength(JSON.stringify(notes)) > limits.dataBytes - 200) notes.pop();
  notes.sort((a, b) => a.rule.localeCompare(b.rule, "en"));
  const fixed = filed
    .filter(({ item, status }) => item.state === "open" && status === "fixed")
    .map(({ item }) => item);

  const isEmpty = notes.length + clusters.length + fixed.length === 0;
  const reasons = clusters.map(({ rule, reasons }) => [rule, reasons.map(({ reason }) => reason)]);
  const digestWith = (listed: readonly Note[]): string =>
    sha256(JSON.stringify([listed.map(gistOf), reasons, fixed.map(({ number }) => number)])).slice(0, 16);
  const digest = digestWith(notes);
  const shownInFull = notes.filter(isInFull);
  const hasNews =
    shownInFull.some((note) => !known.map(gistOf).includes(gistOf(note))) ||
    (clusters.length + fixed.length > 0 && digestWith(known) !== earlier?.digest);
  if (last?.state === "open" ? digest === earlier?.digest : !hasNews) return undefined;

  const shown = clusters.map((cluster) => ({
    ...cluster,
    reasons: cluster.reasons.map((place) => ({
      ...linked(context, place),
      reason: shorten(place.reason, 200),
    })),
  }));
  return {
    type: "create_discussion",
    key: KEY,
    title: "ESLint rule review: gaps and disabled rules",
    body: render("refiner/discussion", {
      notes: shownInFull,
      kinds: kindsOf(notes),
      clusters: shown,
      fixed,
      isEmpty,
    }),
    data: { version: 1, notes, digest },
  };
}
