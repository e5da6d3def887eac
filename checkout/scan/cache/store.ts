import { mkdir, readdir, readFile, rm, stat, utimes, writeFile } from "node:fs/promises";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import manifest from "../../../package.json" with { type: "json" };
import { DAY_MS } from "../../../plans/date.ts";
import { sha256 } from "../../../plans/hash.ts";
import type { Repository } from "../../repository.ts";

/** Raise it when entries, identities or what is traced change. */
const FORMAT = 9;
const MOST_BYTES = 256 * 2 ** 20;
const MOST_IDLE_MS = 30 * DAY_MS;
const STALE_LOCK_MS = 5000;
/** Variables that Node and the known plugins read as they start. */
const startUpVariable = /^(NODE_(OPTIONS|PATH|ENV)|.*ESLINT_(?!FACTORY).*|TSESTREE_.*)$/;

/** One file of the cache. Trouble with it is a miss, and never an error. */
export class Slot<Entry> {
  readonly #file: string;

  /** The slots of a `group` have a folder of their own, in which only the `most` recently used stay. */
  constructor(
    { cacheDir }: Repository,
    purpose: unknown,
    private readonly group = { folder: "scan", most: Infinity },
  ) {
    const variables = Object.entries(process.env).filter(([name]) => startUpVariable.test(name));
    const key = [FORMAT, manifest.version, process.version, process.platform, variables.sort(), purpose];
    this.#file = path.join(cacheDir, group.folder, sha256(JSON.stringify(key)).slice(0, 32));
  }

  async read(): Promise<Entry | undefined> {
    const bytes = await readFile(this.#file).catch(() => undefined);
    const body = bytes?.subarray(bytes.indexOf("\n") + 1);
    if (!bytes || !body || bytes.toString("latin1", 0, 64) !== sha256(body)) return undefined;
    await utimes(this.#file, new Date(), new Date()).catch(() => {});
    return JSON.parse(String(body)) as Entry;
  }

  async write(entry: Entry): Promise<void> {
    const body = JSON.stringify(entry);
    // The checksum makes a half-written file a miss.
    await mkdir(path.dirname(this.#file), { recursive: true })
      .then(() => writeFile(this.#file, `${sha256(body)}\n${body}`))
      .then(() => evict(path.dirname(this.#file), this.group.most))
      .catch(() => {});
  }

  /** Lets one process at a time fill the slot. The lock of a killed holder goes stale within seconds. */
  async exclusively<Result>(fill: (waited: boolean) => Promise<Result>): Promise<Result> {
    const { lock } = (await import("proper-lockfile")).default;
    await mkdir(path.dirname(this.#file), { recursive: true }).catch(() => {});
    for (let waited = false; ; waited = true) {
      // Without the lock, work may be done twice and no worse.
      const release = await lock(this.#file, {
        realpath: false,
        stale: STALE_LOCK_MS,
        onCompromised() {},
      }).catch((error: NodeJS.ErrnoException) => (error.code === "ELOCKED" ? undefined : async () => {}));
      if (release) return fill(waited).finally(() => release().catch(() => {}));
      await sleep(50);
    }
  }
}

/** Drops the least recently used entries, never the newest. */
async function evict(folder: string, most: number): Promise<void> {
  const files = (await readdir(folder)).map((name) => path.join(folder, name));
  const entries = await Promise.all(files.map(async (file) => ({ file, stats: await stat(file) })));
  let bytes = 0;
  for (const [rank, { file, stats }] of entries.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs).entries()) {
    if (rank >= most || bytes > MOST_BYTES || Date.now() - stats.mtimeMs > MOST_IDLE_MS)
      await rm(file, { recursive: true });
    bytes += stats.size;
  }
}
