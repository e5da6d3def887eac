import { groupBy } from "../../../plans/group-by.ts";
import type { Candidate, Scope } from "../convention.ts";
import { detectorOf } from "../rule/detector.ts";
import { isTestFile } from "../rule/helpers.ts";
import { distinct } from "../tally.ts";
import { foldersOf } from "../tree/files.ts";
import type { Site } from "../tree/tree.ts";
import type { AgedSite } from "./ages.ts";
import { editsOf } from "./evidence.ts";
import { excuseFor } from "./excuses.ts";
import { areaOf, commonFolder, globsFor, isIn, isTest } from "./scope.ts";
import type { Ground, Survey } from "./survey.ts";

/** Where a convention may be kept. */
export interface Reach {
  folders: string[];
  tests: "only" | "never" | "too";
}

/** From this many old uses, a folder that the edits never entered was left out on purpose. */
const LEFT_OUT = 3;

export function covers({ folders, tests }: Reach, file: string): boolean {
  if (!folders.some((folder) => isIn(folder, file))) return false;
  return tests === "too" || (tests === "only" ? isTest(file) : !isTestFile(`/${file}`));
}

export function reachOf({ grounds }: Candidate, { tree, modules, bar }: Ground): Reach {
  if (grounds.source === "history") {
    const files = distinct(grounds.edits.map(({ file }) => file)).filter((file) => tree.files.has(file));
    return {
      folders: distinct(files.map(areaOf)),
      tests: files.every(isTest) ? "only" : files.some(isTest) ? "too" : "never",
    };
  }
  // A helper's users show where it may be imported. Tests spell things out, and try deprecated code on purpose.
  const files = [grounds.file, ...modules.usage(grounds.file, grounds.name).users];
  const users = files.filter((file) => isTest(file) === isTest(grounds.file));
  const folders = [...groupBy(users, areaOf)].map(([area, here]) =>
    grounds.source === "helper" && here.length >= bar.filesForScope ? commonFolder(here) : area,
  );
  return { folders, tests: isTest(grounds.file) ? "only" : "never" };
}

/** Narrows a reach to where the new form is the usual one, and exempts what is deliberate there. */
export function settleScope(
  candidate: Candidate,
  reach: Reach,
  all: AgedSite[],
  uses: Site[],
  { tree, bar }: Ground,
): Survey {
  const { source } = candidate.grounds;
  const reached = distinct([...editsOf(candidate), ...uses].map(({ file }) => file));
  const older = all.filter(({ age }) => age === "unvisited");
  const within = <Item extends { file: string }>(items: Item[], folder: string): Item[] =>
    items.filter(({ file }) => isIn(folder, file));

  const narrowed = reach.folders.map((area) => {
    const inner = commonFolder(reached.filter((file) => isIn(area, file))) || area;
    return within(older, area).length > within(older, inner).length ? inner : area;
  });
  const folders = narrowed.filter((folder) => {
    const [adopted, left] = [within(uses, folder).length, within(all, folder).length];
    return (
      source === "deprecated" ||
      (adopted > 0 && adopted >= left * (source === "helper" ? bar.helperAdoption : 0.5))
    );
  });
  const inScope = (file: string): boolean => covers({ ...reach, folders }, file);
  const sites = all.filter(({ file }) => inScope(file));

  const exempt = new Map<string, string>();
  const entered = new Set(reached.flatMap(foldersOf));
  const untouchedFolderOf = ({ file }: Site): string | undefined =>
    foldersOf(file).find((folder) => !entered.has(folder));
  for (const [folder, here] of groupBy(
    older.filter(({ file }) => inScope(file)),
    untouchedFolderOf,
  )) {
    if (folder && here.length >= LEFT_OUT) exempt.set(folder, "the change never reached this folder");
  }
  const isExcused = (site: Site): boolean =>
    exempt.has(site.file) || exempt.has(untouchedFolderOf(site) ?? "");
  for (const [file, here] of groupBy(
    sites.filter((site) => !isExcused(site)),
    (site) => site.file,
  )) {
    const reason = excuseFor(candidate, file, here, tree.text(file));
    if (reason) exempt.set(file, reason);
  }
  for (const path of tree.foreign(detectorOf(candidate.convention, "before").anchors, inScope)) {
    exempt.set(path, "generated, vendored or not linted");
  }

  const isTestInFolders = (file: string): boolean =>
    folders.some((folder) => isIn(folder, file)) && isTestFile(`/${file}`);
  const scope: Scope = {
    files: globsFor(folders, tree.own.filter(inScope), reach.tests === "only"),
    exempt: [...exempt].map(([path, reason]) => ({ path, reason })),
    exemptsTests: reach.tests === "never" && tree.sources.some(isTestInFolders),
  };
  return {
    ...candidate,
    scope,
    sites: sites.filter((site) => !isExcused(site)),
    excused: sites.filter(isExcused),
    uses: uses.filter(({ file }) => inScope(file)),
  };
}
