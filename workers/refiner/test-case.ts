import type { RuleFinding } from "./finding.ts";

/** A RuleTester case that fails today, and the list that it belongs in. */
export function testCaseOf(finding: RuleFinding): string {
  const { code, filename, options, settings, languageOptions, errors, kind, suggestion } = finding;
  const fields = {
    code,
    filename,
    options: options.length > 0 ? options : undefined,
    settings,
    languageOptions,
    errors: errors > 0 ? errors : undefined,
  };
  const lines = Object.entries(fields).flatMap(([key, value]) =>
    value === undefined ? [] : [`  ${key}: ${JSON.stringify(value)},`],
  );
  if (kind.startsWith("fix-") && !suggestion) lines.push("  output: null, // or the correctly fixed code");
  const list =
    kind === "crash" ? "valid, or invalid if it should be reported" : errors > 0 ? "invalid" : "valid";
  return [`// ${list}`, "{", ...lines, "},"].join("\n");
}
