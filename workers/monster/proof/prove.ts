import { applyEdits, spanOf, touches, type Edit, type Range } from "../../text-edits.ts";
import type { Basis } from "./basis.ts";
import { excerpt, looksTheSame } from "./excerpt.ts";
import { loadsNothingNew } from "./facts/module-effects.ts";
import { laws } from "./laws/all.ts";
import { nodesAt, type LintedFile } from "./linted-file.ts";
import { narrowDown } from "./narrow.ts";
import { importsOf, sameProgramAs } from "./same-program.ts";

/** It inserts an import, which several rewrites may need. */
export interface ImportEdit extends Edit {
  isImport: true;
}

export interface Rewrite {
  /** These go together or not at all. */
  edits: Edit[];
  /** A law made them, and has checked its conditions. */
  checked?: boolean;
}

/** All their edits, with each import once. */
export function editsOf(rewrites: readonly Rewrite[]): Edit[] {
  const imports = new Set<string>();
  return rewrites
    .flatMap(({ edits }) => edits)
    .filter((edit) => !("isImport" in edit) || imports.size < imports.add(edit.range[0] + edit.text).size);
}

export interface Proofs<Each> {
  proven: Map<Each, Basis>;
  /** For some of the others, what is wrong with them. */
  reasons: Map<Each, string>;
}

/** Halving compiles the whole file for each edit that fails. Of more than this, the hopeless are sorted out first. */
const FEW = 24;
/** That pays only where many fail, which this many of them are asked to show. */
const SAMPLE = 12;

export const UNPROVEN = "is not proven to keep the program's meaning";

/**
 * The basis of each rewrite that is proven, alone and together with the others. No two may overlap.
 * A law proves a rewrite if its own edit of that place gives the same program.
 */
export function prove<Each extends Rewrite>(file: LintedFile, rewrites: readonly Each[]): Proofs<Each> {
  const applied = (edits: readonly Edit[]): string => applyEdits(file.text, edits);
  const isSame = sameProgramAs(file.path, file.text, file.emitOptions);
  const equal = (these: Edit[], those: Edit[]): boolean =>
    sameProgramAs(file.path, applied(these), file.emitOptions)(applied(those));

  const byLaw = new Map(rewrites.filter(({ checked }) => checked).map((each) => [each, each.edits]));
  let same = rewrites.filter(({ checked }) => !checked);
  if (!isSame(applied(editsOf(same)))) {
    const offers = new Map(same.map((each) => [each, lawfulEdits(file, each.edits)]));
    const takeLaw = (each: Each, agrees: (law: Edit[]) => boolean): boolean => {
      const law = offers.get(each)?.find(agrees);
      return law !== undefined && Boolean(byLaw.set(each, law));
    };
    // The same text needs no compiling, which keeps a file with a thousand `var`s linear.
    const rest = same.filter((each) => !takeLaw(each, (law) => sameText(file.text, law, each.edits)));
    const isMany = rest.length > FEW;
    const isHopeless = (each: Each): boolean => looksTheSame(file, [], each.edits) === false;
    const sample = isMany ? rest.filter((_, index) => index % Math.ceil(rest.length / SAMPLE) === 0) : [];
    const likely = sample.filter(isHopeless).length > 1 ? rest.filter((each) => !isHopeless(each)) : rest;
    same = narrowDown(likely, (some) => (isSame(applied(editsOf(some))) ? undefined : "")).kept;
    const proven = new Set(same);
    for (const each of rest.filter((other) => !proven.has(other)))
      takeLaw(
        each,
        (law) => (isMany ? looksTheSame(file, law, each.edits) : undefined) ?? equal(law, each.edits),
      );
  }

  // Two sound edits can still meet, as when one ends a line and the other starts the next with a bracket.
  const keepsModules = byLaw.size > 0 ? moduleKeeper(file) : undefined;
  const { kept, leftOut } = narrowDown([...same, ...byLaw.keys()], (some) => {
    if (!keepsModules) return undefined;
    const lawful = editsOf(some.map((each) => ({ edits: byLaw.get(each) ?? [] })));
    return keepsModules(applied(lawful)) ?? (equal(lawful, editsOf(some)) ? undefined : UNPROVEN);
  });
  return {
    proven: new Map(kept.map((each) => [each, byLaw.has(each) ? "checked rewrite" : "same program"])),
    reasons: new Map(leftOut.map(({ item, reason }) => [item, reason])),
  };
}

/** Deleting an import stops its module from running. In TypeScript, so does deleting the last use of one. */
function moduleKeeper(file: LintedFile): (after: string) => string | undefined {
  const before = importsOf(file.path, file.text, file.emitOptions);
  return (text) => {
    const after = importsOf(file.path, text, file.emitOptions);
    if (!before || !after) return UNPROVEN;
    // JSX loads React whether or not the file imports it.
    const implied = after.includes("react/jsx-runtime") ? ["react"] : [];
    const isKept = (module: string, index: number): boolean =>
      after.includes(module) ||
      module === "react/jsx-runtime" ||
      loadsNothingNew(
        module,
        [...implied, ...before.slice(0, index).filter((other) => after.includes(other))],
        file,
      );
    return before.every(isKept) ? undefined : "would stop a module from running";
  };
}

/** Each law's edits of the place that these change, and then all of them at once. */
function lawfulEdits(file: LintedFile, proposed: Edit[]): Edit[][] {
  const [start, end] = changedRange(file.text, proposed);
  const offers = nodesAt(file, [start, end]).flatMap((node) =>
    laws
      .map((law) => law(node, file, proposed).filter((edits) => touches(spanOf(edits), [start, end])))
      .filter((alternatives) => alternatives.length > 0),
  );
  const together = offers.length > 1 ? [offers.flatMap(([first = []]) => first)] : [];
  return [...offers.flat(), ...together.filter(isDisjoint)];
}

const isDisjoint = (edits: Edit[]): boolean =>
  edits.every((a) => edits.every((b) => a === b || !touches(a.range, b.range)));

function sameText(text: string, these: Edit[], those: Edit[]): boolean {
  const span = spanOf([...these, ...those]);
  return excerpt(text, span, these) === excerpt(text, span, those);
}

/** A fix often replaces far more than it changes. */
export function changedRange(text: string, edits: readonly Edit[]): Range {
  let [start, end] = spanOf(edits);
  const after = excerpt(text, [start, end], edits);
  let [from, to] = [0, after.length];
  for (; start < end && from < to && text[start] === after[from]; from++) start++;
  for (; start < end && from < to && text[end - 1] === after[to - 1]; to--) end--;
  return [start, end];
}
