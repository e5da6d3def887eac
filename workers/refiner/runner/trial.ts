import { visitorKeys } from "oxc-parser";
import { applyFixPass } from "../../text-edits.ts";
import type { Example } from "../reproducer.ts";
import { applyEdits, is, nodeAround, type Edit, type Range, type Source } from "../syntax/nodes.ts";
import { readsJavaScript } from "./parsers.ts";
import type { Outcome, Report, SnippetLinter } from "./snippet-linter.ts";

/** One fix or suggestion, applied on its own. */
export interface AppliedFix {
  report: Report;
  edit: Edit;
  suggestion: boolean;
  before: Source;
  output: string;
  after: Outcome;
}

/** Each fix costs a lint, and those of one snippet are mostly alike. */
const MOST_FIXES = 4;

/** One snippet under one rule. What the oracles share is computed once. */
export class Trial {
  readonly outcome: Outcome;
  /** What linting it took from the budget. */
  readonly cost: number;
  private knownFixes: AppliedFix[] | undefined;

  constructor(
    readonly linter: SnippetLinter,
    readonly example: Example,
  ) {
    this.outcome = linter.lint(example);
    this.cost = linter.lastCost;
  }

  get reports(): Report[] {
    return this.outcome.state === "linted" ? this.outcome.reports : [];
  }

  get branches(): readonly number[] {
    return this.outcome.state === "linted" ? this.outcome.branches : [];
  }

  get source(): Source | undefined {
    return "source" in this.outcome ? this.outcome.source : undefined;
  }

  get fixes(): AppliedFix[] {
    return (this.knownFixes ??= this.applyFixes());
  }

  /** The code after one pass of `eslint --fix`. */
  get fixed(): string {
    return applyFixPass(this.example.code, this.reports);
  }

  get autofix(): AppliedFix | undefined {
    return this.fixes.find(({ suggestion }) => !suggestion);
  }

  /** The same rule and settings on other code. */
  on(code: string): Trial {
    return new Trial(this.linter, { ...this.example, code });
  }

  /** Whether some text is in a template's language. Vue's parser keeps those nodes apart from the program. */
  isInTemplate(range: Range): boolean {
    if (!this.source || readsJavaScript(this.example.parser)) return false;
    const node = nodeAround(this.source, range);
    return is(node, "Program") || !(node.type in visitorKeys);
  }

  private applyFixes(): AppliedFix[] {
    const before = this.source;
    if (!before) return [];
    const offers = this.reports.flatMap((report) => [
      ...(report.fix ? [{ report, edit: report.fix, suggestion: false }] : []),
      ...(report.suggestions ?? []).map(({ fix }) => ({ report, edit: fix, suggestion: true })),
    ]);
    return offers.slice(0, MOST_FIXES).map((offer) => {
      const output = applyEdits(this.example.code, [offer.edit]);
      return { ...offer, before, output, after: this.linter.lint({ ...this.example, code: output }) };
    });
  }
}

export function rangeOf(source: Source, { line, column, endLine = line, endColumn = column }: Report): Range {
  const offset = (row: number, place: number): number => (source.lineStartIndices[row - 1] ?? 0) + place - 1;
  return [offset(line, column), offset(endLine, endColumn)];
}

/** What a report is about, less the names that it mentions. */
export function topicOf({ messageId, message }: Pick<Report, "messageId" | "message">): string {
  return messageId ?? message.replace(/(["'`]).*?\1|\d+/g, "_");
}
