import type { Range } from "../../text-edits.ts";
import type { LintedFile, LintMessage } from "../proof/linted-file.ts";
import type { Rewrite } from "../proof/prove.ts";

export interface Proposal extends Rewrite {
  /** Comments may go with it, or be rewritten. */
  editsComments?: boolean;
  /** It changes only types, so the type check decides. It is dropped in a file that no check covers. */
  changesTypes?: boolean;
  /** Its new type rests on no other module's, so it holds where some of those are missing. */
  isLocal?: boolean;
  /** Where a type error or a new finding would be its fault, besides its own lines. Without this, halving finds out, more slowly. */
  reach?: { file: string; range: Range }[];
  /** The names and calls whose type it leaves to the compiler. It is refused if one then says nothing, as `any` does. */
  infers?: Range[];
  /** Lookups by a key, and names whose type it derives from others. It is refused if one is then `any`. */
  keepsTyped?: Range[];
  /** What it writes in an exported declaration is what users had, or accepts no less. */
  keepsApi?: boolean;
  /** It deletes the last use of another name. */
  leavesUnused?: boolean;
  /** It waits until its file has nothing else to try, since another edit may allow a better one. */
  isLastResort?: boolean;
}

/** Our own fix for findings that ESLint cannot fix. Each proposal passes the same gate as an autofix. */
export interface Repair {
  rules: RegExp;
  /** By default the rule's own autofix is tried after the repair. Its suggestions never are. */
  replacesAutofix?: boolean;
  /** It looks at callers, so an edit of a file that imports this one can give it more to do. */
  readsImporters?: boolean;
  /** The proposals to try, best first, or why there is none, as a phrase such as "its value may be read". */
  propose(message: LintMessage, file: LintedFile): Proposal[] | string;
}
