import type TypeScript from "typescript";
import type { Range } from "../../text-edits.ts";
import { editsOf } from "../proof/prove.ts";
import { hasShape, isAny, isInformative } from "../types/holds-any.ts";
import { nodeAt, typedFile } from "../types/typed-file.ts";
import { offsetAfter } from "./blame.ts";
import type { Candidate } from "./candidates.ts";
import type { Problem } from "./search.ts";
import type { Workspace } from "./workspace.ts";

/** The candidates that only turn a written `any` into an inferred one. The file must hold exactly their edits. */
export function hiddenAnys(
  workspace: Workspace,
  file: string,
  candidates: readonly Candidate[],
): Problem<Candidate>[] {
  const typed = typedFile(workspace.projectOf(file), file);
  if (!typed) return [];
  const edits = editsOf(candidates);
  const nodeFor = ([start, end]: Range): TypeScript.Node =>
    nodeAt(typed, [offsetAfter(edits, start), offsetAfter(edits, end)]);
  const typeAt = (range: Range): TypeScript.Type => typed.checker.getTypeAtLocation(nodeFor(range));
  // An `any` inside what a callback is given was not inferred from the callback.
  const saysEnough = (range: Range): boolean =>
    (typed.ts.isParameter(nodeFor(range).parent) || typed.ts.isParameter(nodeFor(range))
      ? hasShape
      : isInformative)(typed, typeAt(range));
  const hides = ({ infers = [], keepsTyped = [] }: Candidate): boolean =>
    infers.some((range) => !saysEnough(range)) ||
    keepsTyped.some((range) => isAny(typed, typeAt(range).getNumberIndexType() ?? typeAt(range)));
  return candidates.filter(hides).map((candidate) => ({
    key: candidate.key,
    reason: "would leave an implicit any",
    suspects: [[candidate]],
  }));
}
