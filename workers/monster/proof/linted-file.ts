import type { TSESLint, TSESTree } from "@typescript-eslint/utils";
import { firstIndex } from "../../first-index.ts";
import type { Edit, Range } from "../../text-edits.ts";
import type { Project } from "../types/project.ts";
import type { EmitOptions } from "./script.ts";
import type { TrackedFiles } from "./tracked-files.ts";

/** One of ESLint's messages. Its ranges, like all others here, do not count a byte order mark. */
export interface LintMessage {
  rule: string;
  message: string;
  severity: 1 | 2;
  identity: string;
  range: Range;
  /** By a disable comment. */
  hidden: boolean;
  /** Names that comment, unless it is a decision. The findings that share a name are fixed together. */
  comment?: string;
  fix?: Edit;
  suggestions: Edit[];
}

/** A file as laws and repairs see it. */
export interface LintedFile {
  /** Absolute. */
  path: string;
  text: string;
  messages: LintMessage[];
  /** Parsed on first use. Undefined for another language, or where a processor splits the file. */
  readonly code: TSESLint.SourceCode | undefined;
  /** The TypeScript project that holds it, whether or not that checks it. */
  readonly project: Project | undefined;
  emitOptions: EmitOptions;
  tracked: TrackedFiles;
  /** The file of the function that reads a caught value's message, if the package has one. */
  messageHelper?: string;
  optionsOf(rule: string): unknown[];
}

/** The nodes that overlap or touch a range, outermost first. */
export function nodesAt({ code }: LintedFile, [start, end]: Range): TSESTree.Node[] {
  const nodes: TSESTree.Node[] = code ? [code.ast] : [];
  for (const node of nodes) {
    const fields = node as unknown as Record<string, TSESTree.Node | (TSESTree.Node | null)[] | undefined>;
    for (const key of code?.visitorKeys[node.type] ?? []) {
      const field = fields[key];
      const children = Array.isArray(field) ? field : [field];
      // A hole only makes the search start earlier.
      const first = firstIndex(children, (child) => (child?.range[1] ?? Infinity) >= start);
      for (let index = first; index < children.length; index++) {
        const child = children[index];
        if (child && child.range[0] > end) break;
        if (child && child.range[1] >= start) nodes.push(child);
      }
    }
  }
  return nodes;
}

export function textOf({ text }: LintedFile, { range }: { range: Range }): string {
  return text.slice(...range);
}
