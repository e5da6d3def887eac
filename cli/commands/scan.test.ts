import { expect, test } from "vitest";
import { cli } from "../../testing/cli.ts";
import { flatConfig } from "../../testing/eslint.ts";
import { createRepository } from "../../testing/repository.ts";

const config = flatConfig({ rules: { "no-var": "warn" } });

test("findings exit 1, as text, JSON and SARIF; a clean tree exits 0", async () => {
  const repo = createRepository({
    "eslint.config.mjs": config,
    "my src/a.js": "var a;\nvar b; // eslint-disable-line",
  });
  const text = await cli(repo.root, ["scan", "--sarif", "../out.sarif"]);
  expect(text.exitCode).toBe(1);
  expect(text.stdout.split("\n")).toEqual([
    "my src/a.js:1:1  warning  Unexpected var, use let or const instead.  no-var",
    "",
    "      1  no-var (1 fixable)",
    "",
    "Linted `.`, because there is no lint script.",
    "Findings: 0 errors, 1 warning and 1 suppressed in 2 files.",
  ]);

  const json = (await cli(`${repo.root}/my src`, ["scan", "--json"])).json();
  const diagnostic = { file: "my src/a.js", ruleId: "no-var", line: 1, column: 1, severity: 1 };
  expect(json).toMatchObject({
    verdict: "findings",
    errors: 0,
    warnings: 1,
    suppressed: 1,
    diagnostics: [diagnostic],
  });

  const sarif = (await cli(repo.root, ["scan", "--sarif"])).json();
  expect(JSON.parse(repo.read("../out.sarif"))).toEqual(sarif);
  expect(sarif.runs[0].results).toMatchObject([
    {
      ruleId: "no-var",
      level: "warning",
      locations: [
        { physicalLocation: { artifactLocation: { uri: "my%20src/a.js" }, region: { startLine: 1 } } },
      ],
      partialFingerprints: { "eslintFactory/v1": json.diagnostics[0].fingerprint },
    },
  ]);

  repo.write({ "my src/a.js": "let a;" });
  expect((await cli(repo.root, ["scan"])).exitCode).toBe(0);
});

test.each([
  ["no ESLint config", { "a.js": "" }],
  [
    '"scan.rots" is not a known key',
    { "eslint.config.mjs": config, ".github/eslint-factory.json": '{"scan": {"rots": []}}' },
  ],
])("a scan that cannot run still prints its JSON and exits 2: %s", async (cause, files) => {
  const result = await cli(createRepository(files).root, ["scan", "--json"]);
  expect(result.exitCode).toBe(2);
  expect(result.json()).toMatchObject({
    verdict: "failed",
    errors: 0,
    diagnostics: [],
    cause: expect.stringContaining(cause),
  });
});
