import type { Repository } from "../../repository.ts";
import type { Bases } from "../protocol.ts";
import type { RootResult } from "../root-result.ts";
import type { LintRoot } from "../roots.ts";
import { unprovable, type Facts, type Stamps } from "./facts.ts";
import { Observer, type Tree } from "./observer.ts";
import { Slot } from "./store.ts";

interface Entry {
  result: RootResult;
  patterns: string[];
  /** While `shared` holds, a file's result stands as long as its basis does. */
  bases: Bases;
  shared: Facts;
  /** While these hold too, the whole result stands, and ESLint need not start. */
  whole: Facts;
  tree: string | null;
  /** Whether the trace saw all that was read for these results. Then `tree` is of the layout alone. */
  isComplete: boolean;
  stamps: Stamps;
}

export interface ProvenResult {
  result: RootResult;
  facts: Facts;
}

/** Lints one root, reusing whatever is proven to be unchanged. A scan's roots share `observer`, as they do most facts. */
export async function lintCached(
  repository: Repository,
  root: LintRoot,
  onLint: () => void,
  observer: Observer,
): Promise<ProvenResult> {
  const { directory, patterns, flags, env, origin, guessed } = root;
  // A script's patterns change whenever its glob matches a new file, and the other files' results still stand.
  const named = origin.kind === "settings" || origin.kind === "paths" ? patterns : guessed;
  const slot = new Slot<Entry>(repository, ["root", directory, named, flags, env]);
  const first = await consult(observer, slot, patterns);
  if (first.state === "current") return replay(first.entry);

  return slot.exclusively(async (waited) => {
    const found = waited ? await consult(new Observer(repository), slot, patterns) : first;
    if (found.state === "current") return replay(found.entry);
    onLint();
    const { runTraced } = await import("./traced-run.ts");
    const earlier = found.state === "outdated" ? found.entry : undefined;
    // Hashing ESLint's modules while it lints leaves only a look at their stamps for afterwards.
    const ahead = new Observer(repository, found.stamps);
    const onLoaded = earlier ? undefined : ahead.record.bind(ahead);
    const { result, bases, inputs } = await runTraced(repository, root, earlier, onLoaded);
    if (!inputs || !bases) return { result, facts: unprovable };

    const stamps = { ...found.stamps, ...ahead.stamps };
    const after = new Observer(repository, stamps, inputs.since);
    const tree = root.isPast ? undefined : after.tree();
    // Reused results rest on what their own run loaded, which this run may not have.
    const shared = after.record(inputs.shared, earlier?.shared);
    const whole = Object.fromEntries(
      Object.entries(after.record(inputs.whole)).filter(([fact]) => !(fact in shared)),
    );
    if (!tree) return { result, facts: { ...shared, ...whole } };
    const isComplete = inputs.isComplete && (earlier?.isComplete ?? true);
    await slot.write({
      result,
      patterns,
      bases: hasRaced(whole) ? ofSingleFiles(bases) : bases,
      shared,
      whole,
      tree: digestOf(await tree, isComplete),
      isComplete,
      stamps: { ...stamps, ...after.stamps },
    });
    return { result, facts: { ...shared, ...whole } };
  });
}

const digestOf = ({ layout, contents }: Tree, isComplete: boolean): string | null =>
  isComplete ? layout : contents;

/** A file that changed during the run may have been one thing to a rule and another to its key. */
const hasRaced = (facts: Facts): boolean =>
  Object.entries(facts).some(([fact, state]) => state === null && fact.startsWith("content "));

function ofSingleFiles(bases: Bases): Bases {
  return { ...bases, files: Object.fromEntries(Object.entries(bases.files).filter(([, { seen }]) => !seen)) };
}

type Finding = { stamps?: Stamps } & ({ state: "useless" } | { state: "current" | "outdated"; entry: Entry });

async function consult(observer: Observer, slot: Slot<Entry>, patterns: string[]): Promise<Finding> {
  const entry = await slot.read();
  if (!entry) return { state: "useless" };
  observer.learn(entry.stamps);
  // Git lists the tree while we look at the rest.
  const pendingTree = observer.tree();
  const sharedHolds = observer.holds(entry.shared);
  const wholeHolds = observer.holds(entry.whole);
  const tree = digestOf(await pendingTree, entry.isComplete);
  const stamps = Object.fromEntries(Object.entries(observer.stamps).filter(([file]) => file in entry.stamps));
  if (!sharedHolds) return { state: "useless", stamps };
  const isSame = wholeHolds && tree === entry.tree && entry.patterns.join("\0") === patterns.join("\0");
  return { state: isSame ? "current" : "outdated", entry, stamps };
}

function replay({ result, shared, whole }: Entry): ProvenResult {
  return { result: { ...result, reused: Object.keys(result.files).length }, facts: { ...shared, ...whole } };
}
