import type TypeScript from "typescript";
import type { Range } from "../../text-edits.ts";
import { isAny, isInformative } from "../types/holds-any.ts";
import { nodeAt, typedFile } from "../types/typed-file.ts";
import { offsetAfter } from "./blame.ts";
import { editsOf, type Candidate } from "./candidates.ts";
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
  const typeAt = ([start, end]: Range): TypeScript.Type =>
    typed.checker.getTypeAtLocation(nodeAt(typed, [offsetAfter(edits, start), offsetAfter(edits, end)]));
  const hides = ({ infers = [], indexes = [] }: Candidate): boolean =>
    infers.some((range) => !isInformative(typed, typeAt(range))) ||
    indexes.some((range) => isAny(typed, typeAt(range)));
  return candidates.filter(hides).map((candidate) => ({
    key: candidate.key,
    reason: "would leave an implicit any",
    suspects: [[candidate]],
  }));
}
