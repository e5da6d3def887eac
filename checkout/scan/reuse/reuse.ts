import { existsSync } from "node:fs";
import path from "node:path";
import type { Linter } from "eslint";
import { shortDigest } from "../../../plans/hash.ts";
import { targetOf, type FactReader, type Facts } from "../cache/facts.ts";
import type { FileLinter, Source } from "../child/file-linter.ts";
import { unseen } from "../child/watch.ts";
import { relativePath, type Places } from "../places.ts";
import type { Bases, Basis, FileResult, Input } from "../protocol.ts";
import { configKeyOf, type ConfigKey } from "./config-key.ts";
import { ImportKeys } from "./imports/import-keys.ts";
import type { LintWatch, Observed } from "./lint-watch.ts";
import { OtherPlugins } from "./other-plugins.ts";
import { PluginMemory } from "./plugin-memory.ts";
import type { ImportView, Plugins, RuleKind } from "./plugins.ts";
import { Programs } from "./types/programs.ts";
import { TypeOrder } from "./types/type-order.ts";

export interface Surroundings {
  places: Places;
  plugins: Plugins;
  linter: FileLinter;
  facts: FactReader;
  watch: LintWatch;
  /** What setting up looked at, other than code. */
  consulted: Input[];
  /** All that will be linted, in order. */
  files: string[];
}

/** Whether a comment is used, or valid, depends on all the rules together. */
const directive = /eslint-(dis|en)able|\/\*\s*eslint\s/;
/** Rules that go by which variables other rules have marked as used, or that mark them out of our sight. */
const goesByMarks =
  /(^|\/)(no-unused-(vars|imports)|no-useless-assignment|prefer-const|[\w-]*uses-(vars|react))$/;

const importsSeen = (rule: RuleKind & { kind: "import" }): string =>
  `imports ${rule.plugin.name} ${rule.view}`;

/** Decides for each file, in order, which of its rules must run again, and notes what the new result rests on. */
export class Reuse {
  readonly #bases: Record<string, Basis> = {};
  readonly #typed: Set<string>;
  readonly #marking: Set<string>;
  readonly #configs = new WeakMap<Linter.Config, ConfigKey | undefined>();
  readonly #memory: PluginMemory;
  readonly #others: OtherPlugins;
  readonly #imports: ImportKeys;
  readonly #programs: Programs;
  readonly #order: TypeOrder;
  readonly #shared: Input[] = [];
  readonly #ofImportRules: Input[] = [];
  readonly #confirmed: Input[] = [];
  /** Keys that are cheaper, or disturb the type checker less, once every file is linted. */
  readonly #late: (() => void)[] = [];

  constructor(
    private readonly around: Surroundings,
    private readonly earlier: Bases = { files: {}, typed: [], marking: [], outlines: {}, ordered: {} },
  ) {
    this.#typed = new Set(earlier.typed);
    this.#marking = new Set(earlier.marking);
    this.#memory = new PluginMemory(around.places);
    this.#others = new OtherPlugins(around.places);
    this.#imports = new ImportKeys(around.places, earlier.outlines);
    const names = around.files.map((file) => relativePath(around.places.root, file));
    this.#order = new TypeOrder(earlier, names);
    this.#programs = new Programs(around.places, this.#order);
  }

  /** Undefined if the earlier result stands. With `only`, it stands for all other rules. */
  lint(source: Source): { result: FileResult; only?: string[] } | undefined {
    const { places, plugins, linter, watch } = this.around;
    const name = relativePath(places.root, source.file);
    const config = this.#configKey(source.config);
    const key = config && this.#memory.keyWith(shortDigest(config.digest + source.text));
    let basis = key && this.earlier.files[name]?.key === key ? this.earlier.files[name] : undefined;
    const stale = new Set(
      Object.entries(basis?.seen ?? {}).flatMap(([what, was]) =>
        this.#holds(what, was, source) ? [] : what,
      ),
    );
    if (basis && !config?.isTyped && stale.size === 0) return void (this.#bases[name] = basis);

    const isDivisible = Boolean(basis) && !config?.hasProcessor && !directive.test(source.text);
    const [result, observed] = watch.lint(
      {
        kindOf: (ruleId, rule) => plugins.kindOf(ruleId, rule, source.config),
        beginsEarly: Boolean(config?.isTyped && config.isParsedOnce),
        begin: (program) => {
          const confirmed = this.#programs.confirm(basis, { file: source.file, name, key }, program, stale);
          if (config?.isTyped) basis = confirmed;
          return !basis || stale.size > 0;
        },
        runs: (rule) => !basis || !isDivisible || this.#mustRun(rule, stale),
      },
      () => linter.report(source),
    );
    this.#programs.leave(observed.showsOrder);
    if (basis && observed.isSkipped) return void (this.#bases[name] = basis);

    const next = this.#learn(source, config, observed);
    // A crash may come of the machine, and a typed file may fail to parse because no project has it.
    const isSettled =
      result.state === "linted"
        ? observed.hasBegun || !hasRules(source)
        : result.state === "unparsed" && !config?.isTyped;
    if (key && next && isSettled) this.#bases[name] = Object.assign(next, { key });
    const ran = observed.rules.flatMap(({ kind, hasRun }) => (hasRun ? kind.id : []));
    return { result, only: ran.length < observed.rules.length ? ran : undefined };
  }

  /** `shared` are inputs that any result may rest on. `confirmed` are those of results that were kept. */
  finish(): { bases: Bases; shared: Input[]; confirmed: Input[] } {
    for (const makeKey of this.#late) makeKey();
    const [{ outlines }, { ordered }] = [this.#imports, this.#order];
    return {
      bases: { files: this.#bases, typed: [...this.#typed], marking: [...this.#marking], outlines, ordered },
      shared: distinct([
        ...this.#shared,
        ...distinct(this.#ofImportRules).filter((input) => !this.#imports.covers(input)),
      ]),
      confirmed: this.#confirmed,
    };
  }

  #configKey(config: Linter.Config): ConfigKey | undefined {
    const { places, consulted } = this.around;
    const setUp = (): string | null => {
      // ESLint looks for its cache file under a new name each time.
      const facts = this.#factsOf(
        consulted.filter(([kind, file]) => kind !== "presence" || unseen(() => existsSync(file))),
      );
      return facts && shortDigest(facts);
    };
    if (!this.#configs.has(config)) this.#configs.set(config, configKeyOf(config, places, setUp));
    return this.#configs.get(config);
  }

  #factsOf(inputs: Input[]): string | null {
    const facts = Object.entries(unseen(() => this.around.facts.record(inputs))).sort();
    return facts.some(([, state]) => state === null) ? null : JSON.stringify(Object.fromEntries(facts));
  }

  /** What needs the file's program is left to `Programs`. */
  #holds(what: string, was: string | null, source: Source): boolean {
    const [kind, ...subject] = what.split(" ");
    if (was === null) return false;
    if (kind === "state") return was === this.#others.stateOf(subject.join(" "));
    if (kind === "imports") return was === this.#importKey(what, source);
    if (kind !== "reads") return true;
    const facts = JSON.parse(was) as Facts;
    for (const fact of Object.keys(facts)) this.#confirmed.push(inputOf(fact, this.around.places));
    return unseen(() => this.around.facts.holds(facts));
  }

  #importKey(what: string, source: Pick<Source, "file" | "config">): string | null {
    const [, name = "", view] = what.split(" ");
    const plugin = this.around.plugins.importPlugin(name);
    if (!plugin) return null;
    const [key, inputs] = this.around.watch.inputsOf(() =>
      this.#imports.keyOf(plugin, view as ImportView, source),
    );
    for (const input of inputs) this.#ofImportRules.push(input);
    return key;
  }

  /** Local and unknown rules run whenever the file is parsed, so that we see all that they read. */
  #mustRun(rule: RuleKind, stale: ReadonlySet<string>): boolean {
    if (rule.kind === "other" || this.#marking.has(rule.id) || goesByMarks.test(rule.id)) return true;
    if (stale.has("types") && this.#typed.has(rule.owner)) return true;
    return rule.kind === "import" && (!rule.view || stale.has(importsSeen(rule)));
  }

  /** The new basis, but for its key. Undefined if a known plugin may judge later files by what it read for this one. */
  #learn(
    { file, config }: Source,
    configKey: ConfigKey | undefined,
    observed: Observed,
  ): Omit<Basis, "key"> | undefined {
    const { ofStateless, ofImportRules, ofOthers } = sortInputs(
      observed,
      Boolean(configKey && !configKey.isTyped),
    );
    for (const input of ofStateless) this.#shared.push(input);
    for (const input of ofImportRules) this.#ofImportRules.push(input);
    for (const rule of observed.marking)
      for (const { id } of observed.suspectsOf(rule)) this.#marking.add(id);

    const seen: Record<string, string | null> = {};
    for (const [prefix, state] of unseen(() => this.#others.after(observed, config.settings)))
      seen[`state ${prefix}`] = state;
    if (ofOthers.length > 0) seen.reads = this.#factsOf(ofOthers);
    for (const input of ofOthers) this.#confirmed.push(input);
    if (this.#memory.learnsFrom(file, ofStateless)) return undefined;

    const basis: Omit<Basis, "key"> = {};
    for (const { kind: rule } of observed.rules) {
      if (rule.kind !== "import" || importsSeen(rule) in seen) continue;
      const what = importsSeen(rule);
      seen[what] = null;
      if (rule.view) this.#late.push(() => (seen[what] = this.#importKey(what, { file, config })));
      if (rule.view === "exports" && observed.code) this.#imports.learnOutline(config, observed.code);
    }
    if (configKey?.isTyped) {
      const typed = [...observed.typed].flatMap((rule) => observed.suspectsOf(rule));
      for (const { kind, owner } of typed) if (kind !== "other") this.#typed.add(owner);
      // A typed rule that was skipped saw the types as they still are.
      const wasSkipped = observed.rules.some(({ kind, hasRun }) => !hasRun && this.#typed.has(kind.owner));
      const wanted = {
        types: wasSkipped || typed.some(({ kind }) => kind !== "other"),
        everything: typed.some(({ kind }) => kind === "other"),
      };
      const infer = this.#programs.describe(seen, file, observed.program, wanted);
      if (infer) this.#late.push(() => (basis.inferredTypes = infer()));
    }
    return Object.assign(basis, Object.keys(seen).length > 0 && { seen });
  }
}

/** Without `withParser`, what the parser read is covered otherwise: by the program's keys, or by linting again. */
function sortInputs(
  observed: Observed,
  withParser: boolean,
): Record<"ofStateless" | "ofImportRules" | "ofOthers", Input[]> {
  const sorted = { stateless: [] as Input[], import: [] as Input[], other: [] as Input[] };
  for (const { rule, input } of observed.inputs) {
    if (!rule && withParser) sorted.stateless.push(input);
    // The type checker looks at files as it prints a type, and remembers them in no order.
    if (!rule || (rule.owner === rule.id && observed.typed.has(rule))) continue;
    for (const kind of new Set(observed.suspectsOf(rule).map((suspect) => suspect.kind)))
      sorted[kind].push(input);
  }
  return {
    ofStateless: sorted.stateless,
    ofImportRules: sorted.import,
    ofOthers: sorted.other.map(withSize),
  };
}

/** To ask whether a file is there is also to learn its size. */
const withSize = ([kind, target]: Input): Input => [kind === "presence" ? "content" : kind, target];

const distinct = (inputs: Input[]): Input[] => [
  ...new Map(inputs.map((input) => [String(input), input])).values(),
];

function inputOf(fact: string, { root }: Places): Input {
  const kind = fact.slice(0, fact.indexOf(" ")) as Input[0];
  return [kind, kind === "env" || kind === "today" ? targetOf(fact) : path.resolve(root, targetOf(fact))];
}

const hasRules = ({ config }: Source): boolean =>
  Object.values(config.rules ?? {}).some((entry) => !/^(0|off)$/.test(String([entry].flat()[0])));
