import type TypeScript from "typescript";
import type { Places } from "../../places.ts";
import type { Basis } from "../../protocol.ts";
import { ProgramKeys } from "./program-keys.ts";
import type { TypeOrder } from "./type-order.ts";

type Seen = NonNullable<Basis["seen"]>;

/** The keys of a basis that stand for what typed rules saw. */
const ofTypedRules = (basis: Basis | undefined): string[] =>
  ["types", "everything"].filter((what) => what in (basis?.seen ?? {}));

/** The part of a typed file's basis that comes from its program. */
export class Programs {
  /** Only the latest program of a project is sound, since an update takes the old one's files apart. */
  readonly #latest = new Map<string, ProgramKeys>();
  #entered?: { name: string; keys: ProgramKeys; keeps: boolean };

  constructor(
    private readonly places: Places,
    private readonly order: TypeOrder,
  ) {}

  /** Adds to `stale` what no longer holds. Undefined if nothing does, since the options also steer parsing. */
  confirm(
    earlier: Basis | undefined,
    { file, name, key }: { file: string; name: string; key?: string },
    program: TypeScript.Program | undefined,
    stale: Set<string>,
  ): Basis | undefined {
    const keys = program && this.#keysOf(program);
    let basis = earlier?.seen?.options === (keys?.options ?? "") ? earlier : undefined;
    if (!keys) return basis;
    if (this.order.enter(name, key, keys)) for (const what of ofTypedRules(basis)) stale.add(what);
    const { types, everything } = basis?.seen ?? {};
    if (everything && everything !== keys.everything()) stale.add("everything");
    const now = types && keys.types(file, false);
    if (basis && types && now !== types) {
      const infers = Boolean(basis.inferredTypes) && !stale.has("types");
      if (infers) this.order.depart(keys);
      if (!infers || basis.inferredTypes !== keys.types(file, true)) stale.add("types");
      basis = { ...basis, seen: { ...basis.seen, types: now ?? null } };
    }
    const keeps = ofTypedRules(basis).some((what) => !stale.has(what));
    if (keeps) this.order.depart(keys);
    this.#entered = { name, keys, keeps };
    return basis;
  }

  /** Ends the file that `confirm` began, if any. */
  leave(showsOrder: boolean): void {
    if (!this.#entered) return;
    const { name, keys, keeps } = this.#entered;
    this.order.leave(name, keys, { shows: showsOrder, keeps });
    this.#entered = undefined;
  }

  /**
   * Adds the keys of a file that was just linted. What it returns makes the key of `inferredTypes`, and is for the end
   * of the run: to ask for types any earlier would change the order in which messages list a union's members.
   */
  describe(
    seen: Seen,
    file: string,
    program: TypeScript.Program | undefined,
    wanted: { types: boolean; everything: boolean },
  ): (() => string | null) | undefined {
    const keys = program && this.#keysOf(program);
    seen.options = keys?.options ?? "";
    if (wanted.everything) seen.everything = keys?.everything() ?? null;
    if (!keys || !wanted.types) return undefined;
    seen.types = keys.types(file, false);
    // A strong reference would keep every program of the run in memory.
    const [{ project }, held] = [keys, new WeakRef(keys)];
    return () => (this.#latest.get(project) === held.deref() && held.deref()?.types(file, true)) || null;
  }

  #keysOf(program: TypeScript.Program): ProgramKeys {
    const keys =
      [...this.#latest.values()].find((one) => one.program === program) ??
      new ProgramKeys(program, this.places);
    this.#latest.set(keys.project, keys);
    return keys;
  }
}
