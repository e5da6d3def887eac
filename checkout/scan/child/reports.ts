import type { Linter } from "eslint";
import type { Linted } from "../engine.ts";
import { identifier } from "../fingerprint.ts";
import type { Report } from "../protocol.ts";

type Message = Linter.LintMessage & Partial<Linter.SuppressedLintMessage>;

/** Suppressed messages are numbered with the rest, so that a disable comment changes no identity. */
export function reportsOf(linted: Linted, tidy: (text: string) => string): Report[] {
  const messages: Message[] = [...linted.messages, ...linted.suppressedMessages];
  if (messages.length === 0) return [];
  const identify = identifier(linted.output, linted.parsed);
  return messages
    .map((message) => describe(message, tidy))
    .sort((a, b) => a.line - b.line || a.column - b.column)
    .map((report) => ({ ...report, identity: identify(report) }));
}

function describe(found: Message, tidy: (text: string) => string): Omit<Report, "identity"> {
  const { ruleId, endLine, endColumn, severity, messageId, fix, suppressions: [directive] = [] } = found;
  return {
    ruleId,
    line: found.line ?? 1,
    column: found.column ?? 1,
    endLine,
    endColumn,
    severity,
    message: tidy(found.message),
    messageId,
    fix,
    suggested: found.suggestions?.length ? true : undefined,
    suppression: directive && { kind: "directive", justification: directive.justification },
  };
}
