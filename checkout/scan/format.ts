import { readFileSync } from "node:fs";
import path from "node:path";
import type { ESLint, Linter } from "eslint";
import { FactoryError } from "../../plans/errors.ts";
import { groupBy } from "../../plans/group-by.ts";
import type { Repository } from "../repository.ts";
import { readSettings } from "../settings.ts";
import { runInLintRoot } from "./child-process.ts";
import type { Diagnostic, Scan, SuppressedDiagnostic } from "./result.ts";
import { lintRoots } from "./roots.ts";

export interface FormatJob {
  /** As ESLint's `--format` takes it: a built-in name, a package, or a path from `cwd`. */
  name: string;
  cwd: string;
  results: ESLint.LintResult[];
  rulesMeta: ESLint.LintResultData["rulesMeta"];
  maxWarningsExceeded?: ESLint.MaxWarningsExceeded;
}

/** A scan as one of ESLint's formatters prints it. Empty if ESLint could not start. */
export async function formatScan(
  repository: Repository,
  scan: Scan,
  choice: Pick<FormatJob, "name" | "cwd" | "maxWarningsExceeded">,
): Promise<string> {
  const { directory } = scan.roots.find(({ eslintVersion }) => eslintVersion) ?? {};
  const [root] = await lintRoots(repository, (await readSettings(repository.root)).scan);
  if (directory === undefined || !root) return "";
  const rulesMeta = Object.fromEntries(
    Object.entries(scan.rules).map(([id, { url, description, type, fixable }]) => [
      id,
      { type, docs: { url, description }, fixable: fixable ? ("code" as const) : undefined },
    ]),
  );
  const job: FormatJob = { ...choice, rulesMeta, results: resultsOf(repository.root, scan) };
  const { exitCode, stdout, stderr } = await runInLintRoot(repository, { ...root, directory }, "format", {
    input: JSON.stringify(job),
  });
  if (exitCode === 0) return stdout;
  const remedy = "Name a formatter of ESLint, an installed one, or the path of your own.";
  throw new FactoryError("bad_format", `The formatter "${choice.name}" failed: ${stderr.trim()}`, remedy);
}

function resultsOf(root: string, scan: Scan): ESLint.LintResult[] {
  const shown = groupBy(scan.diagnostics, ({ file }) => file);
  const hidden = groupBy(scan.suppressedDiagnostics, ({ file }) => file);
  const unknown = new Map(scan.unknown.map(({ file, detail }) => [file, detail]));
  return [...Object.keys(scan.linted), ...unknown.keys()].sort().map((file) => {
    const detail = unknown.get(file);
    const messages = detail === undefined ? (shown.get(file) ?? []).map(messageOf) : [fatalMessage(detail)];
    const count = (severity: number, among = messages): number =>
      among.filter((one) => one.severity === severity).length;
    const fixable = messages.filter(({ fix }) => fix);
    const filePath = path.join(root, file);
    return {
      filePath,
      messages,
      suppressedMessages: (hidden.get(file) ?? []).map(suppressedMessageOf),
      errorCount: count(2),
      fatalErrorCount: Number(detail !== undefined),
      warningCount: count(1),
      fixableErrorCount: count(2, fixable),
      fixableWarningCount: count(1, fixable),
      source: messages.length > 0 ? readFileSync(filePath, "utf8") : undefined,
      usedDeprecatedRules: [],
    };
  });
}

function messageOf(diagnostic: Diagnostic): Linter.LintMessage {
  const { ruleId, missingRule, severity, message, line, column, messageId, endLine, endColumn, fix } =
    diagnostic;
  return {
    ruleId: missingRule ?? ruleId,
    severity,
    message,
    line,
    column,
    messageId,
    endLine,
    endColumn,
    fix,
  };
}

function suppressedMessageOf(diagnostic: SuppressedDiagnostic): Linter.SuppressedLintMessage {
  return { ...messageOf(diagnostic), suppressions: [{ justification: "", ...diagnostic.suppression }] };
}

function fatalMessage(detail: string): Linter.LintMessage {
  const [suffix = "", line = 1] = / \(line (\d+)\)$/.exec(detail) ?? [];
  const message = detail.slice(0, detail.length - suffix.length);
  return { ruleId: null, fatal: true, severity: 2, message, line: Number(line), column: 1 };
}
