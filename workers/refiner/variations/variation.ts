import type { OracleName } from "../oracles/all.ts";
import { is, type Edit, type Node, type NodeOf, type Source } from "../syntax/nodes.ts";
import type { BaseExample } from "./base-example.ts";

/** How unlikely some code is. An edit's own value comes before its variation's. */
export interface Unlikeliness {
  /** Whether few people write this, or few maintainers would mind what follows. A crash counts all the same. */
  rare?: boolean;
  /** Whether the code makes no sense, as a value of the wrong type does. Even a crash is then minor. */
  isMistake?: boolean;
}

export interface VariantEdit extends Unlikeliness {
  edits: Edit[];
  options?: unknown[];
  filename?: string;
  /** Edits that give the code to compare with, where that is not the example itself. */
  control?: Edit[] | "none";
  /** Separates faults that one variation finds in different parts of a rule. */
  detail?: string;
}

/** One way of changing an example. Every rule must survive it; `checks` says what else must hold. */
export interface Variation extends Unlikeliness {
  name: string;
  vary(base: BaseExample): Iterable<VariantEdit>;
  checks?: OracleName[];
  /** Why the verdict is known, as a sentence. */
  reason?: string;
  /** Whether a changed verdict is a fault even in a rule that reports the form in any code. */
  isNeverMeant?: boolean;
  /** How many variants it gets in each round. Default: 1. */
  turns?: number;
  /** For each check. Default: 2. */
  mostFindings?: number;
  /** Whether it writes TypeScript. */
  typescript?: boolean;
  /** Whether its edits make sense inside a template, where JavaScript's do not. */
  suitsTemplates?: boolean;
  /** Reverses the variation, so that its form can be found in real code. */
  undo?(node: Node, source: Source): Edit[] | undefined;
  /** What to try next on each result that is still reported. */
  leadsTo?: Variation[];
}

export const sameVerdict: OracleName[] = ["missed-report", "extra-report"];

/** Varies each of the example's sites of these types, in one way at most. */
export function each<Type extends `${Node["type"]}`>(
  types: Type[],
  editsFor: (node: NodeOf<Type>, base: BaseExample) => Edit[] | false | null | undefined,
): Variation["vary"] {
  return function* (base) {
    for (const node of base.sites) {
      const edits = is(node, ...types) && editsFor(node, base);
      if (edits) yield { edits };
    }
  };
}

/** Fills each `$` of a template. */
export const fill = (template: string, text: string): string => template.replaceAll(/\$(?!\{)/g, () => text);

/** The same edits, with a mark on each for the examples that pass a test. */
export const marked = (
  mark: Unlikeliness,
  vary: Variation["vary"],
  applies: (base: BaseExample) => boolean = () => true,
): Variation["vary"] =>
  function* (base) {
    const marks = applies(base) ? mark : {};
    for (const change of vary(base)) yield { ...change, ...marks };
  };

export const inOrder = (...parts: Variation["vary"][]): Variation["vary"] =>
  function* (base) {
    for (const vary of parts) yield* vary(base);
  };

/** The edits of `usual`, and then those of `rare`, marked as such. */
export const thenRarely = (usual: Variation["vary"], rare: Variation["vary"]): Variation["vary"] =>
  inOrder(usual, marked({ rare: true }, rare));
