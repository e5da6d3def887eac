import { Slot } from "../../../checkout/scan/cache/store.ts";
import type { Diagnostic } from "../../../checkout/scan/result.ts";
import { withScratchCopy } from "../../../checkout/scratch.ts";
import type { MissionContext } from "../../mission.ts";
import { inSourceOrder, type Debt } from "../debt.ts";
import type { History } from "../moves.ts";
import { enterRemaining, type Followed, type Progress } from "../progress.ts";
import { digestOf, evidenceId } from "../record.ts";
import { findingsNow } from "./edits.ts";
import { judge, type Fate, type Vanished } from "./judge.ts";
import { Trials } from "./trials.ts";

type Workplace = Pick<MissionContext, "source" | "commit" | "settings" | "progress">;

export interface Unsettled extends Followed {
  /** Whether a finding whose code moved to another file is still its own. */
  followsMoves: boolean;
}

const keyOf = ({ tracked, guess, ...one }: Vanished): string =>
  digestOf([one, tracked.file, tracked.options]);

/** Judges the vanished findings of many items at once, and enters each in its item's progress. */
export async function settleVanished(
  workplace: Workplace,
  debt: Debt,
  history: History,
  all: readonly Unsettled[],
): Promise<void> {
  const fates = await fatesOf(
    workplace,
    debt,
    history,
    all.flatMap(({ vanished }) => vanished),
  );
  for (const { progress, vanished, followsMoves } of all) {
    for (const one of vanished) {
      const fate = fates[keyOf(one)] ?? { kind: "unknown" };
      enter(progress, debt, one, fate.kind === "moved" && !followsMoves ? { kind: "fixed" } : fate);
    }
    progress.open = inSourceOrder(progress.open);
  }
}

function enter(progress: Progress, debt: Debt, one: Vanished, fate: Fate): void {
  const { file } = one.tracked;
  const id = evidenceId(file, one.identity);
  const successor = successorOf(debt, one, fate);
  if (successor && !progress.open.includes(successor)) enterRemaining(progress, one, successor);
  else if (fate.kind === "silenced") progress.silenced.push({ id, file, how: fate.how });
  else if (fate.kind === "unknown" || fate.kind === "unexplained") progress[fate.kind].push(id);
  else progress.fixed.push(id);
}

function successorOf(debt: Debt, one: Vanished, fate: Fate): Diagnostic | undefined {
  if (fate.kind === "edited")
    return findingsNow(debt, one).find(({ identity }) => identity === fate.identity);
  if (fate.kind === "moved") return debt.findings.find(({ fingerprint }) => fingerprint === fate.fingerprint);
  return fate.kind === "unknown" ? one.guess : undefined;
}

/** By the digest of each finding. They are cached, so that a day on which nothing changed starts no ESLint. */
async function fatesOf(
  { source, commit, settings, progress }: Workplace,
  debt: Debt,
  { changesSince }: History,
  vanished: readonly Vanished[],
): Promise<Record<string, Fate>> {
  if (vanished.length === 0) return {};
  const { roots, ruleSets, ruleCode, unknown } = debt.scan;
  const basis = digestOf([
    commit,
    roots,
    ruleSets,
    ruleCode,
    unknown,
    debt.findings.map(({ fingerprint }) => fingerprint),
  ]);
  const slot = new Slot<{ basis: string; fates: Record<string, Fate> }>(source, ["vanished findings"]);
  const cached = await slot.read();
  // What was shown to be fixed, or edited into a finding that is still there, stays so. Otherwise each would cost a
  // run of ESLint on every later commit.
  const lasts = (one: Vanished, fate: Fate): boolean =>
    fate.kind === "fixed" || (fate.kind === "edited" && successorOf(debt, one, fate) !== undefined);
  const fates = Object.fromEntries(
    vanished.flatMap((one) => {
      const key = keyOf(one);
      const fate = cached?.fates[key];
      return fate && (cached?.basis === basis || lasts(one, fate)) ? [[key, fate]] : [];
    }),
  );
  const fresh = vanished.filter((one) => !fates[keyOf(one)]);
  if (fresh.length === 0) return fates;

  progress("Checking whether the findings that have gone were fixed");
  const judged = await withScratchCopy(source, commit, (copy) =>
    judge({ root: source.root, commit, debt, changesSince, trials: new Trials(copy, settings.scan) }, fresh),
  );
  for (const [index, fate] of judged.entries())
    if (fate.kind !== "unknown") fates[keyOf(fresh[index] as Vanished)] = fate;
  await slot.write({ basis, fates });
  return fates;
}
