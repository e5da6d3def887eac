import type { ScanSettings } from "../../plans/settings/scan.ts";
import { git, gitRecords } from "../git.ts";
import type { Repository } from "../repository.ts";
import { checkoutSetup } from "../scratch/git-copy.ts";
import { liesOutsideCopy, unprovable, type Facts, type Stamps } from "./cache/facts.ts";
import { Observer } from "./cache/observer.ts";
import { Slot } from "./cache/store.ts";
import type { Scan } from "./result.ts";
import { scanRoots, type ScanOptions } from "./scan.ts";
import { conclude } from "./verdict.ts";

interface Entry {
  /** All that goes into a scratch copy, but for packages. */
  recipe: string;
  /** What the scan rested on outside the copy. */
  facts: Facts;
  stamps: Stamps;
  storedAt: number;
  scan: Scan;
}

/**
 * The scan of a commit's own files. Git-ignored ones and those of submodules are left out, since an issue cannot
 * link to them and a fix cannot change them. Processes that ask at once share one scan, and `checkout` is called
 * only if the cache cannot prove the answer. Call this before editing the copy.
 */
export async function scanCommit(
  source: Repository,
  commit: string,
  settings: ScanSettings | undefined,
  checkout: () => Promise<Repository>,
  { isPast }: Pick<ScanOptions, "isPast"> = {},
): Promise<Scan> {
  const askedAt = Date.now();
  const slot = new Slot<Entry>(source, ["commit", settings]);
  const consult = async (): Promise<{ answer?: Scan; recipe: string; observer: Observer }> => {
    const entry = await slot.read();
    const observer = new Observer(source, entry?.stamps);
    const recipe = await recipeOf(source, commit, observer);
    // A scan that ended while we waited is as fresh as our own would be, even one that timed out.
    const fresh = entry && entry.storedAt > askedAt && entry.storedAt <= Date.now();
    const stands = entry?.recipe === recipe && (fresh || observer.holds(entry.facts));
    return {
      recipe,
      observer,
      answer: stands ? { ...entry.scan, reused: Object.keys(entry.scan.linted).length } : undefined,
    };
  };

  return (
    (await consult()).answer ??
    slot.exclusively(async () => {
      const { answer, recipe, observer } = await consult();
      if (answer) return answer;
      const copy = await checkout();
      const [edits, { scan, facts }] = await Promise.all([
        git(copy.root, ["status", "--porcelain"]),
        scanCopy(copy, settings, isPast),
      ]);
      // Looking at the source now also leaves stamps that make the next look quick.
      const confirmed = observer.holds(facts) ? facts : unprovable;
      if (!edits && !isPast)
        await slot.write({ recipe, facts: confirmed, stamps: observer.stamps, storedAt: Date.now(), scan });
      return scan;
    })
  );
}

async function recipeOf(source: Repository, commit: string, observer: Observer): Promise<string> {
  const [tree, setup, generated] = await Promise.all([
    git(source.root, ["rev-parse", `${commit}^{tree}`]),
    checkoutSetup(source.root),
    observer.generated(),
  ]);
  return JSON.stringify([tree, setup, observer.contents(generated)]);
}

async function scanCopy(
  copy: Repository,
  settings: ScanSettings | undefined,
  isPast?: boolean,
): Promise<{ scan: Scan; facts: Facts }> {
  const scanned = await scanRoots(copy, settings, { isPast });
  const committed = new Set(await gitRecords(copy.root, ["ls-files", "-z"]));
  const ownFiles = scanned.map(({ root, result }) => {
    const files = Object.fromEntries(Object.entries(result.files).filter(([file]) => committed.has(file)));
    return { root, result: { ...result, files } };
  });
  const facts = scanned
    .flatMap((root) => Object.entries(root.facts))
    .filter(([fact]) => liesOutsideCopy(fact));
  return { scan: conclude(ownFiles), facts: Object.fromEntries(facts) };
}
