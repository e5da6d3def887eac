import { relativePath } from "../../../checkout/scan/places.ts";
import { groupBy } from "../../../plans/group-by.ts";
import { plural } from "../../../prompts/markdown.ts";
import type { LintedFile, LintMessage } from "../proof/linted-file.ts";
import { UNPROVEN } from "../proof/prove.ts";
import { repairFor } from "../repairs/all.ts";
import { dependenciesOf } from "../types/importers.ts";
import { firstChoices, type Candidate, type Planner } from "./candidates.ts";
import { errorCounts } from "./compare-scans.ts";
import type { Draft, FileState } from "./drafts.ts";
import { formatterOf, type Formatter } from "./formatter.ts";
import { passGate, type GateSetup, type Passed } from "./gate.ts";
import type { LeftFinding, Stage, Version } from "./job.ts";
import { lineFinder } from "./line-changes.ts";
import { passWithComments } from "./whole-comments.ts";
import { draftsByStage, planWholeFile, type WholeFile } from "./whole-files.ts";

export interface StageSetup extends Pick<GateSetup, "workspace" | "checks" | "hasTypedRules"> {
  plan: Planner;
  /** A suppressions file needs exact counts in each commit, and a failing check would be searched for twice. */
  checksEachCommit: boolean;
  progress(message: string): void;
  /** Each accepted text is added to these. */
  versions: Version[];
}

const MOST_PASSES = 20;
const MOST_SWEEPS = 6;

/** Fixes one package's files, stage by stage. Its stages name absolute paths. */
export class StageRunner {
  readonly accepted = new Map<string, FileState>();
  readonly #left = new Map<string, LeftFinding[]>();
  readonly #formatters = new Map<string, Formatter>();
  readonly #lastStage = new Map<string, number>();
  /** For each stage, the files that have not changed since it last planned them. */
  readonly #settled: Set<string>[] = [];
  readonly #readingImporters = new Set<Set<string>>();

  constructor(private readonly setup: StageSetup) {}

  get left(): LeftFinding[] {
    return [...this.#left.values()].flat();
  }

  /** One fix can make another possible, so the stages are gone through until none has anything to do. */
  async runAll(stages: readonly Stage[]): Promise<void> {
    const { versions, checksEachCommit } = this.setup;
    if (stages[0]?.layout) await this.run(stages[0], 0);
    if (!checksEachCommit) await this.#runTogether(stages);
    for (let [sweep, made] = [0, -1]; sweep < MOST_SWEEPS && versions.length > made; sweep++) {
      made = versions.length;
      for (const [index, stage] of stages.entries()) await this.run(stage, index);
    }
  }

  /** A file whose edits have nothing to do with each other is linted and checked once, and not once a rule. */
  async #runTogether(stages: readonly Stage[]): Promise<void> {
    const { plan, progress, versions } = this.setup;
    const indexes = new Map(
      stages.flatMap(({ rules, layout }, index) =>
        layout ? [] : rules.map((rule) => [rule, index] as const),
      ),
    );
    const listings = stages.flatMap(({ files, layout }, index) =>
      layout ? [] : files.map((file) => ({ file, index })),
    );
    const stageOf = (rule: string): number | undefined => indexes.get(rule);
    const wholes: WholeFile[] = [];
    for (const [file, own] of groupBy(listings, ({ file }) => file)) {
      if (own.length < 2) continue;
      const linted = await this.#lint(file);
      const whole = planWholeFile(
        linted,
        plan,
        (rule) => own.find(({ index }) => index === stageOf(rule))?.index,
      );
      if (!whole) continue;
      wholes.push(whole);
      this.#formatters.set(file, await formatterOf(linted));
    }
    if (wholes.length === 0) return;

    const count = wholes.flatMap(({ parts }) => parts).length;
    progress(`Several rules: checking ${plural(count, "edit")} in ${plural(wholes.length, "file")}`);
    const { accepted } = this;
    const formatters = this.#formatters;
    const passed = await passGate(wholes, { ...this.setup, accepted, formatters, plan: undefined });
    for (const whole of passed.kept as WholeFile[]) {
      const { file } = whole;
      const states = [accepted.get(file), passed.drafts.get(file)] as [FileState, FileState];
      for (const [stage, draft] of await draftsByStage(
        whole,
        states,
        stageOf,
        formatters.get(file) as Formatter,
      )) {
        this.#lastStage.set(file, stage);
        versions.push(this.#version(stage, file, draft));
      }
    }
    this.#adopt(passed);
  }

  async #lint(file: string): Promise<LintedFile> {
    const linted = await this.setup.workspace.lint(file, this.accepted.get(file)?.messages);
    this.accepted.set(file, { text: linted.text, messages: linted.messages });
    return linted;
  }

  async run(stage: Stage, index: number): Promise<void> {
    const settled = (this.#settled[index] ??= new Set());
    if (stage.rules.some((rule) => repairFor(rule)?.readsImporters)) this.#readingImporters.add(settled);
    const files = stage.files.filter((file) => !settled.has(file));
    for (const file of files) settled.add(file);
    const refused = new Map<string, string>();
    await this.#repeat(stage, index, files, refused, false);
    if (!this.setup.checks) return;
    for (const [key, reason] of refused) if (reason === UNPROVEN) refused.delete(key);
    await this.#repeat(stage, index, files, refused, true);
  }

  async #repeat(
    stage: Stage,
    index: number,
    all: string[],
    refused: Map<string, string>,
    tested: boolean,
  ): Promise<void> {
    const { plan, progress } = this.setup;
    const name = stage.layout ? "layout" : stage.rules.join(", ");
    // Whoever turned a layout rule off could have run its autofix, and so chose the layout.
    const isTarget = ({ rule, hidden, comment }: LintMessage): boolean =>
      stage.rules.includes(rule) && (!hidden || (comment !== undefined && !stage.layout));
    let files = all;
    for (let pass = 0; pass < MOST_PASSES && files.length > 0; pass++) {
      const planned: Candidate[][] = [];
      for (const file of files) {
        const linted = await this.#lint(file);
        const { candidates, left } = plan(linted, linted.messages.filter(isTarget), { refused, tested });
        const lineOf = lineFinder(linted.text);
        this.#left.set(
          `${index} ${file}`,
          left.map(({ message, ...why }) => ({
            file: this.#name(file),
            rule: message.rule,
            line: lineOf(message.range[0]),
            ...why,
          })),
        );
        if (candidates.length === 0) continue;
        // The gate tells a changed API by the file's declarations, so the edits that may change them go alone.
        const declaring = candidates.filter(({ keepsApi }) => keepsApi);
        planned.push(declaring.length > 0 ? declaring : firstChoices(candidates));
        if (!stage.layout && !this.#formatters.has(file))
          this.#formatters.set(file, await formatterOf(linted));
      }
      const candidates = planned.flat();
      if (candidates.length === 0) return;

      progress(`${name}: checking ${plural(candidates.length, "edit")} in ${plural(planned.length, "file")}`);
      const formatters = stage.layout ? new Map() : this.#formatters;
      const passed = await passWithComments(candidates, {
        ...this.setup,
        accepted: this.accepted,
        formatters,
      });
      const anyConfirmed = [...passed.refused.values()].some(({ confirmed }) => confirmed);
      for (const [{ key }, { reason, confirmed }] of passed.refused)
        if (confirmed || !anyConfirmed) refused.set(key, reason);
      this.accept(passed, index);
      files = [...new Set(candidates.map(({ file }) => file))];
    }
  }

  accept(passed: Passed, index: number): void {
    for (const [file, draft] of passed.drafts) {
      // A late edit rests on those before it, so it joins the last commit that changed its file.
      const stage = Math.max(index, this.#lastStage.get(file) ?? 0);
      this.#lastStage.set(file, stage);
      this.setup.versions.push(this.#version(stage, file, draft));
    }
    this.#adopt(passed);
  }

  #adopt({ drafts, dependents }: Passed): void {
    for (const [file, { text, messages }] of drafts) this.accepted.set(file, { text, messages });
    for (const check of this.setup.workspace.typeChecks) check.accept([...drafts.keys()]);
    for (const file of [...drafts.keys(), ...dependents])
      for (const settled of this.#settled) settled?.delete(file);
    for (const settled of this.#readingImporters) {
      for (const { project } of this.setup.workspace.typeChecks)
        for (const file of dependenciesOf(project, [...drafts.keys()])) settled.delete(file);
    }
  }

  #version(stage: number, file: string, { text, messages, candidates, followUps }: Draft): Version {
    const { workspace } = this.setup;
    const lineOf = lineFinder(this.accepted.get(file)?.text ?? "");
    const checking = workspace.typeChecks.find(({ project }) => project.checks(file));
    return {
      stage,
      file: this.#name(file),
      text: workspace.saved(file, text),
      edits: [
        ...candidates.map(({ rule, basis, offset }) => ({
          rule,
          basis,
          line: lineOf(offset),
          followUp: false,
        })),
        ...followUps.map(({ rule, basis }) => ({ rule, basis, line: 0, followUp: true })),
      ],
      errors: errorCounts(messages),
      checkedBy: checking?.project.ts.version,
    };
  }

  #name(file: string): string {
    return relativePath(this.setup.workspace.tracked.root, file);
  }
}
