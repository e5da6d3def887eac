import { mkdir } from "node:fs/promises";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";
import { readTextIfPresent } from "../../checkout/text-file.ts";
import manifest from "../../package.json" with { type: "json" };

/** Raise this when a change to the miner makes cached results wrong. */
const FORMAT = 16;

/** Results kept between runs, by keys that name all they depend on. Those a run does not use are dropped. */
export class Memo {
  private readonly used = new Map<string, unknown>();
  private isChanged = false;

  private constructor(
    private readonly file: string,
    private readonly stored: Map<string, unknown>,
  ) {}

  static async open(cacheDir: string, name: string): Promise<Memo> {
    const file = path.join(cacheDir, "miner", `${name}-${manifest.version}-${FORMAT}.json`);
    try {
      return new Memo(file, new Map(JSON.parse((await readTextIfPresent(file)) ?? "[]")));
    } catch {
      return new Memo(file, new Map());
    }
  }

  has(key: string): boolean {
    return this.stored.has(key);
  }

  get<Value>(key: string): Value | undefined {
    if (this.has(key)) this.used.set(key, this.stored.get(key));
    return this.stored.get(key) as Value | undefined;
  }

  set<Value>(key: string, value: Value): Value {
    this.stored.set(key, value);
    this.used.set(key, value);
    this.isChanged = true;
    return value;
  }

  remember<Value>(key: string, compute: () => Value): Value {
    return this.has(key) ? (this.get(key) as Value) : this.set(key, compute());
  }

  async save(): Promise<void> {
    if (!this.isChanged) return;
    await mkdir(path.dirname(this.file), { recursive: true });
    await writeFileAtomic(this.file, JSON.stringify([...this.used]), { fsync: false });
  }
}
