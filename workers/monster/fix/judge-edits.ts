import { relativePath } from "../../../checkout/scan/places.ts";
import { prove } from "../proof/prove.ts";
import { openText } from "../saved-text.ts";
import type { Candidate } from "./candidates.ts";
import type { Draft } from "./drafts.ts";
import { editProblem } from "./edit-guard.ts";
import { passGate } from "./gate.ts";
import type { LeftFinding } from "./job.ts";
import { hunksBetween } from "./line-changes.ts";
import type { StageRunner, StageSetup } from "./stages.ts";

/**
 * Passes someone else's texts through the gate, each file whole. A hunk without a proof stays, and says so.
 * Returns the files that fail.
 */
export async function judgeEdits(
  texts: ReadonlyMap<string, string>,
  runner: StageRunner,
  setup: StageSetup,
): Promise<LeftFinding[]> {
  const { workspace, checks } = setup;
  const { accepted } = runner;
  const reasons = new Map<string, string>();
  const hunks = new Map<string, Candidate[]>();
  const wholeFiles: Candidate[] = [];
  for (const [file, saved] of texts) {
    const linted = await workspace.lint(file);
    accepted.set(file, { text: linted.text, messages: linted.messages });
    const { text } = openText(saved);
    const problem = editProblem(file, linted.text, text);
    if (problem) {
      reasons.set(file, problem);
      continue;
    }
    const edits = hunksBetween(linted.text, text);
    const whole: Candidate = {
      file,
      edits,
      rule: "",
      offset: 0,
      key: file,
      isAutofix: false,
      basis: "unproven",
    };
    const own = edits.map((edit) => ({ ...whole, edits: [edit], offset: edit.range[0] }));
    for (const [hunk, basis] of prove(linted, own).proven) hunk.basis = basis;
    hunks.set(file, own);
    wholeFiles.push(whole);
  }

  const passed = await passGate(wholeFiles, { ...setup, accepted, plan: undefined, formatters: new Map() });
  for (const [{ file }, { reason }] of passed.refused) reasons.set(file, reason);
  const kept = passed.kept.flatMap(({ file }) => hunks.get(file) ?? []);
  if (checks && kept.some(({ basis }) => basis === "unproven")) {
    const unseen = new Set(await checks.notExecuted(kept, accepted));
    for (const hunk of kept) if (hunk.basis === "unproven" && !unseen.has(hunk)) hunk.basis = "tested";
  }
  const drafts = [...passed.drafts].map(([file, draft]): [string, Draft] => [
    file,
    { ...draft, candidates: hunks.get(file) ?? [] },
  ]);
  runner.accept({ ...passed, drafts: new Map(drafts) }, 0);
  return [...reasons].map(([file, reason]) => ({
    file: relativePath(workspace.tracked.root, file),
    rule: "",
    line: 1,
    refused: true,
    reason,
  }));
}
