import type TypeScript from "typescript";
import { describeError } from "../../../../plans/errors.ts";
import type { Edit, Range } from "../../../text-edits.ts";
import type { LintedFile } from "../../proof/linted-file.ts";
import { MISSING_TYPES } from "../../types/missing-modules.ts";
import { meetsMissingTypes } from "../../types/missing-types.ts";
import { isOn, nodeAt, rangeOf, typedFile, type TypedFile } from "../../types/typed-file.ts";
import type { Proposal, Repair } from "../repair.ts";
import { outsideParentheses, reachOf } from "./flow.ts";

type Node = TypeScript.Node;
type Place = { file: string; range: Range };

export const NOT_CHECKED = "no type check covers its file";

/** A repair that works on the compiler's tree, from the innermost node that holds the finding. */
export function typedRepair(
  rules: RegExp,
  propose: (typed: TypedFile, node: Node, file: LintedFile) => Proposal[] | string,
  { readsImporters = false } = {},
): Repair {
  return {
    rules,
    readsImporters,
    propose({ range }, file) {
      const typed = file.project?.checks(file.path) ? typedFile(file.project, file.path) : undefined;
      if (typed?.source.text !== file.text) return NOT_CHECKED;
      let proposals: Proposal[] | string;
      try {
        proposals = propose(typed, nodeAt(typed, range), file);
      } catch (error) {
        // The repository's compiler may be of any age, and one finding must not end the whole run.
        return `its types could not be read (${describeError(error).split("\n", 1).join("")})`;
      }
      if (typeof proposals === "string") return proposals;
      const heeded = proposals.filter(({ reach = [] }) => !reach.some((place) => isIgnored(typed, place)));
      if (heeded.length === 0) return "a comment turns the type check off where it is used";
      const checked = heeded.filter(
        ({ reach = [] }) => ![{ file: file.path, range }, ...reach].some((place) => lacksTypes(typed, place)),
      );
      return checked.length > 0 ? checked : MISSING_TYPES;
    },
  };
}

function lacksTypes({ project }: TypedFile, { file, range }: Place): boolean {
  const typed = typedFile(project, file);
  return typed !== undefined && meetsMissingTypes(typed, nodeAt(typed, range));
}

function isIgnored({ project }: TypedFile, { file, range }: Place): boolean {
  const text = typedFile(project, file)?.source.text ?? "";
  const lineAbove = text.lastIndexOf("\n", text.lastIndexOf("\n", range[0]) - 1);
  return /@ts-(ignore|expect-error)/.test(text.slice(lineAbove + 1, range[1]));
}

/** An edit that gives the values of a flow another type. */
export function retype(
  typed: TypedFile,
  edits: Edit[],
  flow: readonly Node[],
  inferred: readonly Node[] = [],
): Proposal {
  const { ts, source } = typed;
  // Without `noImplicitAny`, a key that the new type lacks is no error, and gives `any` again.
  const lookups = (isOn(typed, "noImplicitAny") ? [] : flow).flatMap((node) => {
    const use = outsideParentheses(typed, node);
    const isIndexed = ts.isElementAccessExpression(use.parent) && use.parent.expression === use;
    return isIndexed && use.getSourceFile() === source ? [use.parent] : [];
  });
  return {
    edits,
    changesTypes: true,
    reach: reachOf(typed, flow),
    infers: inferred.map(rangeOf),
    keepsTyped: lookups.map(rangeOf),
  };
}

export const replace = (node: Node, text: string): Edit => ({ range: rangeOf(node), text });

/** Deletes an annotation with its colon. */
export const withoutAnnotation = (type: TypeScript.TypeNode): Edit => ({
  range: [type.pos - 1, type.end],
  text: "",
});
