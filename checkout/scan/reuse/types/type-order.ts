import { shortDigest } from "../../../../plans/hash.ts";
import type { Bases, Ordered } from "../../protocol.ts";
import type { ProgramKeys } from "./program-keys.ts";

/** Whether a run left a report that ESLint may word otherwise. The next run with these bases puts that right. */
export const needsAnotherRun = ({ ordered }: Bases): boolean =>
  Object.values(ordered).some(({ history }) => history === null);

/** A project that was exact could lose that in the next run, by keeping some results and making others anew. */
export function withEveryProjectDue(bases: Bases): Bases {
  const ordered = Object.entries(bases.ordered).map(([name, one]) => [name, { ...one, history: null }]);
  return { ...bases, ordered: Object.fromEntries(ordered) as Bases["ordered"] };
}

/**
 * A report that shows the order of a union's members equals ESLint's only if the checker was asked all that ESLint asks
 * before it. So when its program changes, the typed rules run in every file up to the last with such a report.
 */
export class TypeOrder {
  readonly ordered: Record<string, Ordered> = {};
  /** By project: the last such file, and the programs for which the reports up to it stand. */
  readonly #due = new Map<string, { last: string; programs: Set<string | null> }>();
  readonly #histories = new Map<string, string>();
  /** The projects whose checkers were asked less, or more, than ESLint asks. */
  readonly #departed = new Set<string>();

  /** `names` are the files of this run, in order. */
  constructor(
    private readonly earlier: Bases,
    names: readonly string[],
  ) {
    for (const name of names) {
      if (!Object.hasOwn(earlier.ordered, name)) continue;
      const { project, program, history } = earlier.ordered[name] as Ordered;
      const programs = this.#due.get(project)?.programs ?? new Set();
      // A file without a basis is linted on every run.
      programs.add(history && name in earlier.files ? program : null);
      this.#due.set(project, { last: name, programs });
    }
  }

  /** Takes note of the next file of a program, and says whether its typed rules must run. */
  enter(name: string, key: string | undefined, keys: ProgramKeys): boolean {
    const { project } = keys;
    this.#histories.set(project, shortDigest(`${this.#histories.get(project)} ${name} ${key}`));
    const due = this.#due.get(project);
    if (due?.last === name) this.#due.delete(project);
    return [...(due?.programs ?? [])].some((program) => !program || program !== keys.everything());
  }

  depart({ project }: ProgramKeys): void {
    this.#departed.add(project);
  }

  /** `shows` is about the file's new reports, and `keeps` says whether earlier ones of typed rules stand. */
  leave(name: string, keys: ProgramKeys, { shows, keeps }: { shows: boolean; keeps: boolean }): void {
    const kept = keeps && Object.hasOwn(this.earlier.ordered, name) ? this.earlier.ordered[name] : undefined;
    if (!shows && !kept) return;
    const { project } = keys;
    const [program, history = null] = [keys.everything(), this.#histories.get(project)];
    const isExact = shows
      ? !this.#departed.has(project)
      : program && kept?.program === program && kept.history === history;
    this.ordered[name] = { project, program, history: isExact ? history : null };
  }
}
