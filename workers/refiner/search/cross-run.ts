import type { StatedExample } from "../finding.ts";
import type { Example } from "../reproducer.ts";
import { readsJavaScript } from "../runner/parsers.ts";
import type { SnippetLinter } from "../runner/snippet-linter.ts";
import { Trial } from "../runner/trial.ts";
import type { Source } from "../syntax/nodes.ts";
import { featuresOf, type Coverage } from "./coverage.ts";
import { modernised } from "./seeds.ts";

/** Every rule of a process is tried on the same cases. A tree is kept once a second rule asks for it. */
const parsed = new WeakMap<StatedExample, Source | undefined>();

/** Cases that take the same branches are mostly alike, and each that is followed up costs a parse and its fixes. */
const MOST_PER_KIND = 3;

/** Tries a rule on other rules' cases, under the options and settings of its own tests. */
export class CrossRun {
  tried = 0;
  /** Those that reached something new. */
  readonly novel: Trial[] = [];
  private readonly setups: Example[];
  private readonly parsers: Set<string | undefined>;
  private readonly tally = new Map<string, number>();

  constructor(
    private readonly linter: SnippetLinter,
    own: readonly Trial[],
    private readonly coverage: Coverage,
  ) {
    const examples = own
      .toSorted((a, b) => Math.sign(b.reports.length) - Math.sign(a.reports.length))
      .map(({ example }) => example);
    const setupOf = ({ options, settings }: Example): string => JSON.stringify([options, settings]);
    const distinct = new Map(examples.toReversed().map((example) => [setupOf(example), example]));
    this.setups = [...distinct.values()].sort((a, b) => setupOf(a).length - setupOf(b).length);
    if (this.setups.length === 0) this.setups.push({ code: "", options: linter.subject.options });
    this.parsers = new Set(examples.map(({ parser }) => parser));
  }

  /** The trials that are worth judging. Each case gets the plainest setup, and one of the others in turn. */
  try(other: StatedExample): Trial[] {
    if (!readsJavaScript(other.parser) && !this.parsers.has(other.parser)) return [];
    const { verdict, ...example } = modernised(other);
    const [plainest, ...rest] = this.setups;
    const setups = [plainest, rest[this.tried++ % rest.length]].flatMap((setup) => setup ?? []);
    let shared = parsed.get(other);
    const isAskedAgain = parsed.has(other);
    return setups.flatMap((setup) => {
      const { options, settings } = setup;
      // Types cannot be shared between programs, so a typed rule parses each case as it does its own.
      const isTyped = this.linter.subject.hasTypes(setup);
      const full = isTyped ? { ...setup, code: example.code } : { ...example, options, settings };
      const source = isTyped ? undefined : (shared ??= this.linter.parse({ ...example, options: undefined }));
      parsed.set(other, isAskedAgain ? shared : undefined);
      if (!isTyped && !source) return [];

      const outcome = this.linter.lint({ ...setup, code: example.code }, source);
      if (outcome.state === "crashed")
        return this.isFew(outcome.error.message.slice(0, 60)) ? new Trial(this.linter, full) : [];
      if (outcome.state !== "linted") return [];
      const features = featuresOf(outcome);
      const isNovel = this.coverage.add(features);
      const mayDiffer = this.linter.previous?.lint({ ...setup, code: example.code }, source);
      const differs = mayDiffer?.state === "linted" && mayDiffer.reports.length !== outcome.reports.length;
      if (!isNovel && !differs && !(outcome.reports.length > 0 && this.isFew(features.join()))) return [];
      const trial = new Trial(this.linter, full);
      if (isNovel) this.novel.push(trial);
      return trial;
    });
  }

  private isFew(kind: string): boolean {
    const count = (this.tally.get(kind) ?? 0) + 1;
    this.tally.set(kind, count);
    return count <= MOST_PER_KIND;
  }
}
