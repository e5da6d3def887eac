import { ruleOf, type Diagnostic, type Scan } from "./result.ts";

const locationOf = (file: string, region?: object): object => ({
  physicalLocation: {
    artifactLocation: { uri: file.split("/").map(encodeURIComponent).join("/"), uriBaseId: "%SRCROOT%" },
    region,
  },
});

/** A scan as a SARIF 2.1.0 log. Suppressed findings are left out, since GitHub would raise alerts for them. */
export function toSarif(
  scan: Pick<Scan, "verdict" | "diagnostics" | "rules" | "failures" | "unknown" | "roots">,
): object {
  const { diagnostics } = scan;
  const ruleIds = [...new Set(diagnostics.map(ruleOf))].sort();
  const indexes = new Map(ruleIds.map((id, index) => [id, index]));
  const rules = ruleIds.map((id) => {
    const { url = "", description } = scan.rules[id] ?? {};
    return {
      id,
      helpUri: URL.parse(url)?.href,
      shortDescription: { text: description || id },
    };
  });
  const notifications = [
    ...scan.failures.map(({ message, remedy }) => ({
      level: "error",
      message: { text: `${message} ${remedy}` },
    })),
    ...scan.unknown.map(({ file, detail }) => ({
      level: "error",
      message: { text: detail },
      locations: [locationOf(file)],
    })),
  ];
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: {
          driver: {
            name: "ESLint",
            informationUri: "https://eslint.org",
            version: scan.roots[0]?.eslintVersion,
            rules,
          },
        },
        invocations: [
          { executionSuccessful: scan.verdict !== "failed", toolExecutionNotifications: notifications },
        ],
        columnKind: "utf16CodeUnits",
        results: diagnostics.map((diagnostic) => ({
          ruleIndex: indexes.get(ruleOf(diagnostic)),
          ...resultOf(diagnostic),
        })),
      },
    ],
  };
}

function resultOf(diagnostic: Diagnostic): object {
  const { file, line, column, endLine, endColumn, severity, message, fingerprint } = diagnostic;
  // Rules about a whole file may report line or column 0, which SARIF does not allow.
  const positive = (value?: number): number | undefined =>
    typeof value === "number" ? Math.max(1, value) : undefined;
  const region = {
    startLine: positive(line),
    startColumn: positive(column),
    endLine: positive(endLine),
    endColumn: positive(endColumn),
  };
  return {
    ruleId: ruleOf(diagnostic),
    level: severity === 2 ? "error" : "warning",
    message: { text: message },
    locations: [locationOf(file, region)],
    // GitHub matches alerts by primaryLocationLineHash alone.
    partialFingerprints: { "eslintFactory/v1": fingerprint, primaryLocationLineHash: fingerprint },
  };
}
