import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { gitRecords } from "../../../checkout/git.ts";
import type { Repository } from "../../../checkout/repository.ts";
import { DIRECTIVES, ruleOf, rulesFor, type Diagnostic, type Scan } from "../../../checkout/scan/result.ts";
import { lintRoots, rootOf } from "../../../checkout/scan/roots.ts";
import { scan } from "../../../checkout/scan/scan.ts";
import { lowerSuppressions } from "../../../checkout/scan/suppressions.ts";
import { patchOf, resetCopy, withOwnCache } from "../../../checkout/scratch.ts";
import { groupBy, surplus } from "../../../plans/group-by.ts";
import { keepFormatted } from "../../formatting/keep-formatted.ts";
import type { MissionContext } from "../../mission.ts";
import { distinct } from "../../tally.ts";
import { applyEdits } from "../../text-edits.ts";
import { isCommented, isSuppressed } from "../debt.ts";
import { errorCounts, uncommented } from "../fix/compare-scans.ts";
import { withoutDirective } from "../repairs/directives.ts";
import { editConfig } from "./edit.ts";
import type { RootProposal } from "./recognise.ts";

/** What a scan with the changed config showed. */
export interface Verified {
  config: string;
  patch: string;
  ended: Diagnostic[];
  /** What the successor reports in place of some of those. */
  remaining: Diagnostic[];
  /** The disable comments that became needless, and were removed. */
  comments: number;
  pruned: string[];
}

const allOf = (one: Scan): Diagnostic[] => [...one.diagnostics, ...one.suppressedDiagnostics];
const idOf = ({ file, identity }: Diagnostic): string => `${file}\0${identity}`;

/** Undefined unless the change ends most of what it should, and all other findings and settings stay the same. */
export async function verifyProposal(
  { checkout, settings }: MissionContext,
  before: Scan,
  proposal: RootProposal,
): Promise<Verified | undefined> {
  const copy = withOwnCache(await checkout());
  try {
    const config = await editConfig(copy, before, proposal);
    if (!config || !(await gitRecords(copy.root, ["ls-files", "-z"])).includes(config)) return undefined;
    await keepFormatted(copy, settings.scan, [config]);
    // As in the day's scan, only committed files count.
    const isOwn = ({ file }: Diagnostic): boolean => file in before.linted;
    const addedIn = (one: Scan): Diagnostic[] => surplus(allOf(one).filter(isOwn), allOf(before), idOf);
    let after = await scan(copy, settings.scan);
    const needless = addedIn(after).filter((finding) => ruleOf(finding) === DIRECTIVES);
    if (needless.length > 0) {
      await removeComments(copy, needless);
      await keepFormatted(copy, settings.scan, distinct(needless.map(({ file }) => file)));
      after = await scan(copy, settings.scan);
    }

    const [gone, remaining] = [surplus(allOf(before), allOf(after), idOf), addedIn(after)];
    const ended = gone.filter((finding) => !isCommented(finding));
    if (!keepsSettings(before, after, proposal) || !endsOnlyItsOwn(proposal, gone, remaining))
      return undefined;

    const left = groupBy(uncommented(after), ({ file }) => file);
    const errors = new Map(
      ended.map(({ file }) => [
        file,
        errorCounts((left.get(file) ?? []).map((one) => ({ ...one, rule: ruleOf(one) }))),
      ]),
    );
    const pruned: string[] = [];
    for (const root of await lintRoots(copy, settings.scan))
      pruned.push(...[await lowerSuppressions(copy, root, errors)].filter((file) => file !== undefined));
    const patch = await patchOf(copy, [config, ...pruned, ...needless.map(({ file }) => file)]);
    return patch ? { config, patch, ended, remaining, comments: needless.length, pruned } : undefined;
  } finally {
    await resetCopy(copy.root);
  }
}

async function removeComments({ root }: Repository, findings: readonly Diagnostic[]): Promise<void> {
  for (const [file, own] of groupBy(findings, ({ file }) => file)) {
    const saved = await readFile(path.join(root, file), "utf8");
    const text = saved.replace(/^\uFEFF/, "");
    const edits = own.flatMap(({ fix }) => (fix && withoutDirective(text, fix)) ?? []);
    // A file that is not UTF-8 would be damaged. Its comment then stays, and the proposal fails.
    if (!text.includes("\uFFFD"))
      await writeFile(
        path.join(root, file),
        saved.slice(0, saved.length - text.length) + applyEdits(text, edits),
      );
  }
}

function keepsSettings(
  before: Scan,
  after: Scan,
  { directory, rules, ignored, change }: RootProposal,
): boolean {
  const skipped = new Set(ignored);
  const files = Object.keys(before.linted);
  if (files.some((file) => file in after.linted === skipped.has(file))) return false;
  const isOwn = (file: string): boolean => (rootOf(before.roots, file)?.directory ?? ".") === directory;
  const kinds = groupBy(
    files.filter((file) => !skipped.has(file)),
    (file) => [before.linted[file], after.linted[file], isOwn(file)].join(),
  );
  return [...kinds.values()].every(([file = ""]) => {
    const [earlier = {}, later = {}] = [rulesFor(before, file), rulesFor(after, file)];
    return Object.keys({ ...earlier, ...later }).every((rule) => {
      const setting = earlier[rule];
      if (!rules.includes(rule) || (change.raise && !isOwn(file)))
        return isDeepStrictEqual(later[rule], setting);
      return !change.raise || isDeepStrictEqual(later[rule], setting && [2, ...setting.slice(1)]);
    });
  });
}

function endsOnlyItsOwn(
  { findings, rules, ignored, successor, areFalse }: RootProposal,
  gone: readonly Diagnostic[],
  added: readonly Diagnostic[],
): boolean {
  const skipped = new Set(ignored);
  const mayGo = (one: Diagnostic): boolean =>
    skipped.has(one.file) || rules.includes(one.missingRule ?? ruleOf(one));
  // In place of a suppressed finding, an open one would fail the lint.
  const placeOf = ({ file, line }: Diagnostic): string => `${file}:${line}`;
  const wasOpen = new Set(gone.filter((one) => !isSuppressed(one)).map(placeOf));
  const mayCome = (one: Diagnostic): boolean => one.ruleId === successor && wasOpen.has(placeOf(one));
  const ended = new Set(gone);
  const count = findings.filter((one) => ended.has(one)).length - added.length;
  const isWorthIt = areFalse ? count > 0 : count >= findings.length / 2;
  return isWorthIt && gone.every(mayGo) && added.every(mayCome);
}
