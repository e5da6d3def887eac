import { readdirSync, readFileSync, realpathSync, statSync, type Stats } from "node:fs";
import os from "node:os";
import path from "node:path";
import { shortDigest } from "../../../plans/hash.ts";
import { inPackages, isWithin, portablePath, type Places } from "../places.ts";
import type { Input } from "../protocol.ts";

/** What a result rests on: "KIND TARGET" to the state it was in. Null is a state that can never be confirmed. */
export type Facts = Record<string, string | null>;

/** File to its inode's stamp and its digest then, which saves reading it again. */
export type Stamps = Record<string, [stamp: string, digest: string]>;

export const unprovable: Facts = { "program ": null };

export const targetOf = (fact: string): string => fact.slice(fact.indexOf(" ") + 1);

/** Whether a fact is the same for a working tree and for each scratch copy of it. */
export function liesOutsideCopy(fact: string): boolean {
  const target = targetOf(fact);
  return (
    /^(env|today|program) /.test(fact) ||
    path.isAbsolute(target) ||
    (inPackages(target) && !target.startsWith("../"))
  );
}

/** A file changed twice within its clock's step would keep its stamp. */
const CLOCK_STEP_MS = 2000;
const LARGEST_HASHED = 64 * 2 ** 20;
/** Kernel files, tools' own caches, what a shell sets by itself, and the temporary folder, which each worker has its own of. */
const noInput =
  /^\w+ (\/(proc|sys|dev)\/|(.*\/)?node_modules\/\.cache(\/|$))|^env (PWD|OLDPWD|SHLVL|_|TMPDIR|TEMP|TMP)$/;

/** Looks at one checkout, each thing once. What changed after `since` has no certain state. */
export class FactReader {
  readonly stamps: Stamps = {};
  readonly #earlier: Stamps;
  readonly #seen = new Map<string, string | null>();
  /** Ours, and that of jiti, which compiles a config written in TypeScript and reads its source each time. */
  readonly #caches: string[];

  constructor(
    private readonly places: Places,
    cacheDir: string,
    earlier: Stamps = {},
    private readonly since = Infinity,
  ) {
    const jiti = path.join(os.tmpdir(), "jiti");
    this.#caches = isWithin(jiti, places.root) ? [cacheDir] : [cacheDir, jiti];
    this.#earlier = { ...earlier };
  }

  /** Takes note of more stamps from an earlier look. */
  learn(stamps: Stamps): void {
    Object.assign(this.#earlier, stamps);
  }

  /** It looks on past a difference, so that `stamps` has every file. */
  holds(facts: Facts): boolean {
    const broken = Object.entries(facts).filter(
      ([fact, state]) => this.#stateOf(fact) !== state || state === null,
    );
    return broken.length === 0;
  }

  /** Adds the present state of each input to `known`. */
  record(inputs: readonly Input[], known: Facts = {}): Facts {
    const facts = { ...known };
    for (const [kind, target] of inputs) {
      const isPath = path.isAbsolute(target);
      if (isPath && this.#caches.some((cache) => isWithin(cache, target))) continue;
      const fact = `${kind} ${isPath ? portablePath(this.places, target) : target}`;
      if (!(fact in facts) && !noInput.test(fact)) facts[fact] = this.#stateOf(fact);
    }
    return facts;
  }

  #stateOf(fact: string): string | null {
    if (!this.#seen.has(fact)) {
      const space = fact.indexOf(" ");
      this.#seen.set(fact, this.#look(fact.slice(0, space) as Input[0], fact.slice(space + 1)));
    }
    return this.#seen.get(fact) ?? null;
  }

  #look(kind: Input[0], target: string): string | null {
    if (kind === "program") return null;
    if (kind === "today") return new Date().toDateString() + new Date().getUTCDate();
    if (kind === "env") return shortDigest(JSON.stringify([process.env[target]]));
    try {
      return this.#lookOnDisk(kind, target);
    } catch (error) {
      // Tools look for `a.ts/package.json`, and to delete `a.ts` changes nothing of that.
      const { code } = error as NodeJS.ErrnoException;
      return code === "ENOTDIR" ? "absent" : (code ?? null);
    }
  }

  #lookOnDisk(kind: Input[0], target: string): string | null {
    const file = path.resolve(this.places.root, target);
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) return "absent";
    if (kind === "location") return portablePath(this.places, realpathSync.native(file));
    if (kind !== "listing" && !stats.isFile()) return "folder";
    if (stats.ctimeMs > this.since) return null;
    if (kind === "presence") return "file";
    if (kind === "content") return this.#digest(target, file, stats);
    const names = readdirSync(file).filter((name) => !(name.startsWith(".") && inPackages(target)));
    return shortDigest(names.sort().join("/"));
  }

  #digest(target: string, file: string, { size, ino, mtimeMs, ctimeMs }: Stats): string {
    const stamp = `${size} ${ino} ${mtimeMs} ${ctimeMs}`;
    if (size > LARGEST_HASHED) return stamp;
    const [knownStamp, knownDigest] = this.#earlier[target] ?? [];
    const digest = (stamp === knownStamp && knownDigest) || shortDigest(readFileSync(file));
    if (ctimeMs < Date.now() - CLOCK_STEP_MS) this.stamps[target] = [stamp, digest];
    return digest;
  }
}
