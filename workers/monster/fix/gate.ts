import { relativePath } from "../../../checkout/scan/places.ts";
import { DIRECTIVES } from "../../../checkout/scan/result.ts";
import { groupBy } from "../../../plans/group-by.ts";
import { applyEdits } from "../../text-edits.ts";
import type { LintMessage } from "../proof/linted-file.ts";
import { editsOf } from "../proof/prove.ts";
import { dependentsOf } from "../types/importers.ts";
import { blameAmong, type Blame } from "./blame.ts";
import type { Candidate, Planner } from "./candidates.ts";
import type { Checks } from "./checks.ts";
import { addedMessages, makeDrafts, type Draft, type FileState } from "./drafts.ts";
import type { Formatter } from "./formatter.ts";
import { hiddenAnys } from "./hidden-anys.ts";
import { search, type Problem, type Searched } from "./search.ts";
import { CRASH, type Workspace } from "./workspace.ts";

export interface GateSetup {
  workspace: Workspace;
  /** The state of each file that has been linted, before these candidates. */
  accepted: Map<string, FileState>;
  /** For follow-ups. Someone else's edits get none. */
  plan?: Planner;
  formatters: ReadonlyMap<string, Formatter>;
  checks?: Checks;
  /** Whether an edit elsewhere can change what ESLint reports in this file. */
  hasTypedRules(file: string): boolean;
}

export interface Passed extends Searched<Candidate> {
  drafts: Map<string, Draft>;
  /** The files that can see a changed declaration. */
  dependents: string[];
}

const MOST_TRIALS = 60;
/** A run of the user's checks takes far longer than any other trial. */
const MOST_CHECK_RUNS = 14;

/** Keeps the candidates that add no finding and no type error, and pass the checks. The workspace is left with them. */
export async function passGate(candidates: readonly Candidate[], setup: GateSetup): Promise<Passed> {
  const gate = new Gate(setup, [...new Set(candidates.map(({ file }) => file))]);
  const refused: Passed["refused"] = new Map();
  let kept = [...candidates];
  const narrow = async (trial: Trial, maxTrials: number): Promise<void> => {
    const searched = await search(kept, trial, maxTrials);
    kept = searched.kept;
    searched.refused.forEach((refusal, candidate) => refused.set(candidate, refusal));
  };

  // Most new types that fail do so in their own file, which needs no lint to find out.
  if (kept.some(({ changesTypes }) => changesTypes))
    await narrow((some) => gate.ownTypeErrors(some), MOST_TRIALS);
  await narrow((some) => gate.problems(some), MOST_TRIALS);
  const { checks } = setup;
  if (checks) {
    await narrow(async (some) => {
      const problems = await gate.problems(some);
      return problems.length > 0 ? problems : checks.problems(some, gate.drafts(some), setup.accepted);
    }, MOST_CHECK_RUNS);
  }
  const drafts = gate.drafts(kept);
  gate.write(drafts);
  return { kept, refused, drafts, dependents: kept.length > 0 ? gate.dependents : [] };
}

type Trial = (candidates: Candidate[]) => Promise<Problem<Candidate>[]>;

class Gate {
  readonly #drafts = new Map<string, Draft>();
  /** What each file held when it last had no type error of its own. */
  readonly #typedAs = new Map<string, string>();
  #failing = new Set<string>();
  /** The latest trial, if it passed. An earlier one will not do, since the drafts are no longer its own. */
  #lastPassed: readonly Candidate[] = [];
  dependents: string[] = [];

  constructor(
    private readonly setup: GateSetup,
    private readonly files: readonly string[],
  ) {}

  drafts(candidates: readonly Candidate[]): Map<string, Draft> {
    const files = new Set(candidates.map(({ file }) => file));
    return new Map([...this.#drafts].filter(([file]) => files.has(file)));
  }

  /** Every other file goes back to its accepted text. */
  write(texts: ReadonlyMap<string, { text: string }>): void {
    for (const file of this.files)
      this.setup.workspace.write(file, texts.get(file)?.text ?? this.#acceptedText(file));
  }

  async ownTypeErrors(candidates: Candidate[]): Promise<Problem<Candidate>[]> {
    const byFile = groupBy(candidates, ({ file }) => file);
    const texts = new Map(
      [...byFile].map(([file, own]) => [file, { text: applyEdits(this.#acceptedText(file), editsOf(own)) }]),
    );
    this.write(texts);
    const blame = this.#blame(candidates);
    return [...texts].flatMap(([file, { text }]) => {
      if (this.#typedAs.get(file) === text) return [];
      const problems = [
        ...hiddenAnys(this.setup.workspace, file, byFile.get(file) ?? []),
        ...this.#typeErrors([file], blame, { unused: false }),
      ];
      if (problems.length === 0) this.#typedAs.set(file, text);
      return problems;
    });
  }

  async problems(candidates: Candidate[]): Promise<Problem<Candidate>[]> {
    if (sameItems(candidates, this.#lastPassed)) return [];
    this.#lastPassed = [];
    const { workspace, accepted, formatters, plan } = this.setup;
    const byFile = groupBy(candidates, ({ file }) => file);
    // A finding can also be the fault of an edit in another file, so a failing file is linted again.
    const stale = [...byFile].filter(
      ([file, own]) => this.#failing.has(file) || !sameItems(own, this.#drafts.get(file)?.candidates ?? []),
    );
    this.write(this.drafts(candidates));
    const requests = stale.map(([file, own]) => ({
      file,
      before: accepted.get(file) as FileState,
      candidates: own,
      format: formatters.get(file),
    }));
    (await makeDrafts(workspace, requests, plan)).forEach((draft, file) => this.#drafts.set(file, draft));

    const blame = this.#blame(candidates);
    const failedBefore = [...this.#failing];
    this.#failing = new Set();
    const noting: Blame = (file, ...rest) => (this.#failing.add(file), blame(file, ...rest));
    const steps = [
      () => [
        ...[...this.drafts(candidates)].flatMap(([file, draft]) => this.#lintProblems(file, draft, noting)),
        ...this.#typeErrors(failedBefore, noting),
      ],
      () => this.#allTypeProblems(byFile, noting),
      () => this.#importersProblems(candidates, noting),
    ];
    for (const step of steps) {
      const problems = await step();
      if (problems.length > 0) return problems;
    }
    this.#lastPassed = candidates;
    return [];
  }

  #lintProblems(file: string, { messages }: FileState, blame: Blame): Problem<Candidate>[] {
    const before = this.setup.accepted.get(file)?.messages ?? [];
    const problems = this.#newFindings(file, before, messages, blame);
    if (problems.length > 0 || messages.length < before.length) return problems;
    return [this.#ownFault(blame(file, undefined, "removes no finding"))];
  }

  #newFindings(
    file: string,
    before: LintMessage[],
    after: LintMessage[],
    blame: Blame,
  ): Problem<Candidate>[] {
    const name = relativePath(this.setup.workspace.tracked.root, file);
    return addedMessages(before, after).map(({ rule, hidden, range }) => {
      if (rule === CRASH) return blame(file, range[0], `keeps ESLint from linting ${name}`);
      const what = hidden ? "hides a" : `causes a new ${rule === DIRECTIVES ? "ESLint" : rule}`;
      return blame(file, range[0], `${what} finding in ${name}`);
    });
  }

  #typeErrors(files: Iterable<string>, blame: Blame, { unused = true } = {}): Problem<Candidate>[] {
    const { typeChecks, tracked } = this.setup.workspace;
    return [...files]
      .flatMap((file) => typeChecks.flatMap((check) => check.newErrorsIn(file)))
      .filter((error) => unused || !error.unused)
      .map(({ file, offset, message }) =>
        blame(file, offset, `causes a type error in ${relativePath(tracked.root, file)} (${message})`),
      );
  }

  #direct: string[] = [];

  #allTypeProblems(byFile: Map<string, Candidate[]>, blame: Blame): Problem<Candidate>[] {
    const { typeChecks, tracked } = this.setup.workspace;
    const edited = [...byFile.keys()];
    const redeclared = typeChecks.map((check) => edited.filter((file) => check.declaresOtherwise(file)));
    const exposed = [...new Set(redeclared.flat())].flatMap((file) => {
      const suspects = tracked.hasUnseenUsers(file)
        ? (byFile.get(file) ?? []).filter(({ changesTypes, keepsApi }) => changesTypes && !keepsApi)
        : [];
      const reason = "changes an exported type, whose users the type check cannot see";
      return suspects.length > 0 ? [{ key: file, reason, suspects: [suspects] }] : [];
    });
    if (exposed.length > 0) return exposed;

    const distances = typeChecks.flatMap(({ project }, index) => [
      ...dependentsOf(project, redeclared[index] ?? []),
    ]);
    const others = distances.filter(([file]) => !byFile.has(file));
    this.dependents = [...new Set(others.map(([file]) => file))];
    this.#direct = [...new Set(others.filter(([, distance]) => distance === 1).map(([file]) => file))];
    return this.#typeErrors([...edited, ...this.dependents], blame);
  }

  /** A new type can give a typed rule something to report where it is imported. The closing scan sees the rest. */
  async #importersProblems(candidates: Candidate[], blame: Blame): Promise<Problem<Candidate>[]> {
    const { workspace, accepted, hasTypedRules } = this.setup;
    const now = new Map<string, LintMessage[]>();
    for (const file of this.#direct.filter(hasTypedRules))
      now.set(file, (await workspace.lint(file)).messages);
    const unknown = [...now].filter(([file, messages]) => messages.length > 0 && !accepted.has(file));
    if (unknown.length > 0) {
      this.write(new Map());
      for (const [file] of unknown)
        accepted.set(file, { text: workspace.read(file), messages: (await workspace.lint(file)).messages });
      this.write(this.drafts(candidates));
    }
    return [...now].flatMap(([file, after]) =>
      this.#newFindings(file, accepted.get(file)?.messages ?? [], after, blame),
    );
  }

  #ownFault(problem: Problem<Candidate>): Problem<Candidate> {
    return { ...problem, suspects: problem.suspects.filter((group) => group.length > 0).slice(0, 1) };
  }

  #blame(candidates: readonly Candidate[]): Blame {
    return blameAmong(candidates, this.setup.workspace, (file) => this.#acceptedText(file));
  }

  #acceptedText(file: string): string {
    return this.setup.accepted.get(file)?.text ?? this.setup.workspace.read(file);
  }
}

const sameItems = <Item>(a: readonly Item[], b: readonly Item[]): boolean =>
  a.length === b.length && a.every((item, index) => item === b[index]);
