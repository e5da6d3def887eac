import { readdirSync, readFileSync, realpathSync, statSync, type Stats } from "node:fs";
import path from "node:path";
import { sha256 } from "../../../plans/hash.ts";
import { gitRecords } from "../../git.ts";
import type { Repository } from "../../repository.ts";
import { generatedFiles } from "../../scratch/ignored-files.ts";
import { inPackages, isWithin, placesOf, portablePath, type Places } from "../places.ts";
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
/** Kernel files, tools' own caches, and what a shell sets by itself. */
const noInput = /^\w+ (\/(proc|sys|dev)\/|(.*\/)?node_modules\/\.cache(\/|$))|^env (PWD|OLDPWD|SHLVL|_)$/;

const digestOf = (content: string | Uint8Array): string => sha256(content).slice(0, 32);

/** Looks at one checkout, each thing once. What changed after `since` has no certain state. */
export class Observer {
  readonly stamps: Stamps = {};
  readonly #places: Places;
  readonly #earlier: Stamps;
  readonly #seen = new Map<string, string | null>();
  #tree?: Promise<string | null>;
  #generated?: Promise<string[]>;

  constructor(
    private readonly repository: Repository,
    earlier: Stamps = {},
    private readonly since = Infinity,
  ) {
    this.#places = placesOf(repository);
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
      if (isPath && isWithin(this.repository.cacheDir, target)) continue;
      const fact = `${kind} ${isPath ? portablePath(this.#places, target) : target}`;
      if (!(fact in facts) && !noInput.test(fact)) facts[fact] = this.#stateOf(fact);
    }
    return facts;
  }

  /** All the files of the working tree. It stands for what native code reads out of the trace's sight. */
  tree(): Promise<string | null> {
    const list = [
      "ls-files",
      "-z",
      "-t",
      "--stage",
      "--modified",
      "--others",
      "--exclude-standard",
      "--exclude=node_modules",
    ];
    return (this.#tree ??= Promise.all([gitRecords(this.repository.root, list), this.generated()]).then(
      ([records, generated]) => {
        const tracked = records.filter((record) => !record.startsWith("? "));
        const unlike = records.flatMap((record) => /^(?:\? |C [^\t]*\t)(.*)/s.exec(record)?.[1] ?? []);
        const contents = this.contents([...unlike, ...generated]);
        return contents && digestOf([...tracked, contents].join("\0"));
      },
    ));
  }

  generated(): Promise<string[]> {
    return (this.#generated ??= generatedFiles(this.repository));
  }

  contents(files: readonly string[]): string | null {
    const facts = this.record(files.map((file) => ["content", path.join(this.repository.root, file)]));
    return Object.values(facts).includes(null) ? null : digestOf(JSON.stringify(facts));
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
    if (kind === "env") return digestOf(JSON.stringify([process.env[target]]));
    try {
      return this.#lookOnDisk(kind, target);
    } catch (error) {
      return (error as NodeJS.ErrnoException).code ?? null;
    }
  }

  #lookOnDisk(kind: Input[0], target: string): string | null {
    const file = path.resolve(this.repository.root, target);
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) return "absent";
    if (kind === "location") return portablePath(this.#places, realpathSync.native(file));
    if (kind !== "listing" && !stats.isFile()) return "folder";
    if (stats.ctimeMs > this.since) return null;
    if (kind === "presence") return "file";
    if (kind === "content") return this.#digest(target, file, stats);
    const names = readdirSync(file).filter((name) => !(name.startsWith(".") && inPackages(target)));
    return digestOf(names.sort().join("/"));
  }

  #digest(target: string, file: string, { size, ino, mtimeMs, ctimeMs }: Stats): string {
    const stamp = `${size} ${ino} ${mtimeMs} ${ctimeMs}`;
    if (size > LARGEST_HASHED) return stamp;
    const [knownStamp, knownDigest] = this.#earlier[target] ?? [];
    const digest = (stamp === knownStamp && knownDigest) || digestOf(readFileSync(file));
    if (ctimeMs < Date.now() - CLOCK_STEP_MS) this.stamps[target] = [stamp, digest];
    return digest;
  }
}
