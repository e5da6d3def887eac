import type { ESLint, Linter, SourceCode } from "eslint";
import type { Engine } from "../engine.ts";
import { identifier } from "../fingerprint.ts";
import type { Report } from "../protocol.ts";

export interface LintedText {
  result: ESLint.LintResult;
  parsed: SourceCode | undefined;
}

/** Lints as ESLint would. With `fixRule`, that rule's fixes are applied and no other's. */
export async function lintText(
  { eslint, linterPrototype }: Engine,
  filePath: string,
  text: string,
  fixRule?: string,
): Promise<LintedText> {
  const { verifyAndFix } = linterPrototype;
  const fix = fixRule !== undefined && (({ ruleId }: Linter.LintMessage) => ruleId === fixRule);
  let parsed: SourceCode | undefined;
  linterPrototype.verifyAndFix = function (this: Linter, code, config, options) {
    const report = verifyAndFix.call(this, code, config, {
      ...(options as Linter.FixOptions),
      fix: fix as boolean,
    });
    parsed = this.getSourceCode();
    return report;
  };
  try {
    const [result] = await eslint.lintText(text, { filePath });
    if (!result) throw new Error("ESLint listed this file and then ignored it.");
    return { result, parsed };
  } finally {
    linterPrototype.verifyAndFix = verifyAndFix;
  }
}

/** Suppressed messages are numbered with the rest, so that a disable comment changes no identity. */
export function reportsOf(
  { result, parsed }: LintedText,
  text: string,
  tidy: (text: string) => string,
): Report[] {
  // ESLint before 8.8 does not list suppressed messages.
  const messages: (Linter.LintMessage | Linter.SuppressedLintMessage)[] = [
    ...result.messages,
    ...(result.suppressedMessages ?? []),
  ];
  if (messages.length === 0) return [];
  const identify = identifier(result.output ?? text, parsed);
  return messages
    .map((found) => ({
      ...found,
      line: found.line ?? 1,
      column: found.column ?? 1,
      message: tidy(found.message),
    }))
    .sort((a, b) => a.line - b.line || a.column - b.column)
    .map((found) => {
      const { ruleId, line, column, endLine, endColumn, severity, message, messageId, fix } = found;
      const directive = "suppressions" in found ? found.suppressions[0] : undefined;
      const suppression = directive && { kind: "directive" as const, justification: directive.justification };
      const identity = identify(found);
      return {
        ruleId,
        line,
        column,
        endLine,
        endColumn,
        severity,
        message,
        messageId,
        fix,
        identity,
        suppression,
      };
    });
}
