import { groupBy } from "../../../plans/group-by.ts";
import type { Candidate, Convention, Scope } from "../convention.ts";
import type { History } from "../history/history.ts";
import { detectorOf } from "../rule/detector.ts";
import { isTestFile } from "../rule/helpers.ts";
import { isCompoundName } from "../rule/names.ts";
import { isBuiltInMember } from "../syntax/origin.ts";
import { namesOf, parseTerm } from "../syntax/term.ts";
import { distinct, mostCommon } from "../tally.ts";
import type { Modules } from "../tree/modules.ts";
import type { Site, Tree } from "../tree/tree.ts";
import { dateSites, type AgedSite } from "./ages.ts";
import { doubtOfCount } from "./doubts.ts";
import { editsOf, type Bar } from "./evidence.ts";
import { excuseFor } from "./excuses.ts";
import { areaOf, commonFolder, globsFor, isIn, isTest } from "./scope.ts";

/** How a convention stands in today's tree. */
export interface Survey extends Candidate {
  scope: Scope;
  /** The old form, where a rule would report it. */
  sites: AgedSite[];
  /** The old form in files where it looks deliberate. */
  excused: AgedSite[];
  /** Uses of the new form. */
  adopted: number;
}

export interface Ground {
  root: string;
  tree: Tree;
  modules: Modules;
  history: History;
  bar: Bar;
}

/** Where a convention is kept. */
interface Reach {
  folders: string[];
  tests: "only" | "never" | "too";
}

export async function survey(candidates: Candidate[], ground: Ground): Promise<Survey[]> {
  const found = candidates
    .flatMap((candidate, id) =>
      withWiderReceivers(candidate, ground.bar).map((variant) => ({ id, candidate: variant })),
    )
    .map(({ id, candidate }) => {
      const reach = reachOf(candidate, ground);
      const sites = ground.tree.sites(detectorOf(candidate.convention, "before"), (file) =>
        covers(reach, file),
      );
      return { id, candidate, reach, sites, edits: editsOf(candidate) };
    })
    .filter(({ candidate, sites }) => !doubtOfCount(candidate, sites.length, ground.tree, ground.bar));
  const ages = await dateSites(ground.root, ground.history, found);
  const dated = found.map((one, index) => ({ ...one, sites: ages[index] ?? [] }));

  return [...groupBy(dated, ({ id }) => id).values()].flatMap(([narrow, wide]) => {
    if (!narrow) return [];
    const { candidate, reach, sites } = wide && holdsForAnyReceiver(narrow, wide) ? wide : narrow;
    const { change } = candidate.convention;
    const hasNewForm = change.shape !== "rewrite" || change.after !== undefined;
    const uses = hasNewForm
      ? ground.tree.sites(detectorOf(candidate.convention, "after"), (file) => covers(reach, file))
      : [];
    return [settleScope(candidate, reach, sites, uses, ground.tree)];
  });
}

function covers({ folders, tests }: Reach, file: string): boolean {
  if (tests !== "too" && (tests === "only" ? !isTest(file) : isTestFile(`/${file}`))) return false;
  return folders.some((folder) => isIn(folder, file));
}

function reachOf(candidate: Candidate, { tree, modules }: Ground): Reach {
  const { grounds } = candidate;
  if (grounds.source === "history") {
    const files = grounds.edits.map(({ file }) => file).filter((file) => tree.files.has(file));
    const tests = files.every(isTest) ? "only" : files.some(isTest) ? "too" : "never";
    return { folders: distinct(files.map(areaOf)), tests };
  }
  // A helper's users show where it may be imported. Tests spell things out, and try deprecated code on purpose.
  const files = [grounds.file, ...modules.usage(grounds.file, grounds.name).users];
  const users = files.filter((file) => isTest(file) === isTest(grounds.file));
  const folders = [...groupBy(users, areaOf)].map(([area, here]) =>
    grounds.source === "helper" && here.length > 4 ? commonFolder(here) : area,
  );
  return { folders, tests: isTest(grounds.file) ? "only" : "never" };
}

/** A convention as the edits showed it and, if they were made on all sorts of receivers, for any receiver. */
function withWiderReceivers(candidate: Candidate, bar: Bar): Candidate[] {
  const { convention } = candidate;
  const limited = Object.entries(convention.limits).filter(([, limit]) => limit.receivers);
  const isVaried = ([hole]: [string, unknown]): boolean => {
    const fillings = editsOf(candidate).map((edit) => edit.fillings[hole]);
    const factory = mostCommon(fillings.map((filling) => filling?.factory));
    const name = mostCommon(fillings.map((filling) => filling?.name));
    return (name?.share ?? 1) < 0.8 && !(factory?.value && factory.share >= 0.8);
  };
  if (limited.length === 0 || !limited.every(isVaried)) return [candidate];
  const ownNames = memberNames(convention).filter((name) => !isBuiltInMember(name));
  if (!ownNames.some((name) => bar.trustsPlainWords || isCompoundName(name))) return [candidate];
  const limits = Object.fromEntries(
    Object.entries(convention.limits).filter(([, limit]) => !limit.receivers),
  );
  return [candidate, { ...candidate, convention: { ...convention, limits } }];
}

const memberNames = ({ change }: Convention): string[] => namesOf(parseTerm(change.before ?? "0"));

/** A plain word such as `size` has other meanings, and old uses that the team left alone show it. */
function holdsForAnyReceiver(
  narrow: { sites: AgedSite[] },
  wide: { candidate: Candidate; sites: AgedSite[] },
): boolean {
  const isDistinctive = memberNames(wide.candidate.convention).some(isCompoundName);
  const leftAlone = ({ age }: AgedSite): boolean =>
    age === "skipped" || (age === "unvisited" && !isDistinctive);
  return wide.sites.filter(leftAlone).length === narrow.sites.filter(leftAlone).length;
}

function settleScope(candidate: Candidate, reach: Reach, all: AgedSite[], uses: Site[], tree: Tree): Survey {
  const count = (sites: Site[], folder: string): number =>
    sites.filter(({ file }) => isIn(folder, file)).length;
  const isKeptIn = (folder: string): boolean =>
    candidate.grounds.source === "deprecated" || count(uses, folder) >= Math.max(1, count(all, folder));
  const folders = reach.folders.filter(isKeptIn);
  const inScope = ({ file }: { file: string }): boolean => covers({ ...reach, folders }, file);

  const exempt = new Map<string, string>();
  for (const [file, here] of groupBy(all.filter(inScope), (site) => site.file)) {
    const reason = excuseFor(candidate, file, here, tree.text(file));
    if (reason) exempt.set(file, reason);
  }
  const { anchors } = detectorOf(candidate.convention, "before");
  for (const path of tree.foreign(anchors, (file) => inScope({ file })))
    exempt.set(path, "generated, vendored or not linted");
  const scope: Scope = {
    files: globsFor(
      folders,
      tree.own.filter((file) => inScope({ file })),
      reach.tests === "only",
    ),
    exempt: [...exempt].map(([path, reason]) => ({ path, reason })),
    exemptsTests:
      reach.tests === "never" &&
      tree.sources.some((file) => isTestFile(`/${file}`) && folders.some((folder) => isIn(folder, file))),
  };
  const sites = all.filter(inScope);
  const isExcused = ({ file }: Site): boolean => exempt.has(file);
  return {
    ...candidate,
    scope,
    sites: sites.filter((site) => !isExcused(site)),
    excused: sites.filter(isExcused),
    adopted: uses.filter(inScope).length,
  };
}
