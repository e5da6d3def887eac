import path from "node:path";
import { shortDigest } from "../../../plans/hash.ts";
import { gitRecords } from "../../git.ts";
import type { Repository } from "../../repository.ts";
import { generatedFiles } from "../../scratch/ignored-files.ts";
import { placesOf } from "../places.ts";
import { FactReader, type Stamps } from "./facts.ts";

const LINK_MODE = "120000";

/** Digests of the working tree, which stand for what is read out of the trace's sight. */
export interface Tree {
  /** Of all its files, for native code. */
  contents: string | null;
  /** Of their names, links and manifests, which is all that Node itself consults unseen. */
  layout: string | null;
}

/** Reads a checkout's facts, and asks git about the checkout as a whole. */
export class Observer extends FactReader {
  #tree?: Promise<Tree>;
  #generated?: Promise<string[]>;

  constructor(
    private readonly repository: Repository,
    earlier?: Stamps,
    since?: number,
  ) {
    super(placesOf(repository), repository.cacheDir, earlier, since);
  }

  tree(): Promise<Tree> {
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
        const listed = records.map((record) => record.replace(/^(\? |[^\t]*\t)/, ""));
        const names = [...new Set([...listed, ...generated])].sort();
        const links = tracked.filter((record) => record.startsWith(LINK_MODE, 2));
        const manifests = this.contents(names.filter((name) => path.basename(name) === "package.json"));
        return {
          contents: contents && shortDigest([...tracked, contents].join("\0")),
          layout: manifests && shortDigest([...names, ...links, manifests].join("\0")),
        };
      },
    ));
  }

  generated(): Promise<string[]> {
    return (this.#generated ??= generatedFiles(this.repository));
  }

  contents(files: readonly string[]): string | null {
    const facts = this.record(files.map((file) => ["content", path.join(this.repository.root, file)]));
    return Object.values(facts).includes(null) ? null : shortDigest(JSON.stringify(facts));
  }
}
