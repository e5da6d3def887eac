import { execa } from "execa";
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
      partialFingerprints: {
        "eslintFactory/v1": json.diagnostics[0].fingerprint,
        primaryLocationLineHash: json.diagnostics[0].fingerprint,
      },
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

test("it replaces eslint in a lint script", async () => {
  const repo = createRepository({
    "package.json": JSON.stringify({ scripts: { lint: "eslint-factory scan src --max-warnings 2" } }),
    "eslint.config.mjs": flatConfig({ rules: { "no-var": "warn", eqeqeq: "error" } }),
    "src/a.js": "var a;\nvar b;",
    "src/clean.js": "",
    "tools/b.js": "var c = d == 1;",
    "rules.cjs":
      "module.exports = (_, { rulesMeta, maxWarningsExceeded }) => JSON.stringify([rulesMeta.eqeqeq.type, maxWarningsExceeded]);",
  });
  const scan = (...args: string[]) => cli(repo.root, ["scan", ...args]);
  expect((await scan("--json")).json()).toMatchObject({
    files: 2,
    scope: expect.stringContaining('"lint" script'),
  });
  expect(await scan("./src/", "--max-warnings", "2")).toMatchObject({ exitCode: 0, stderr: "" });
  expect(await scan("--max-warnings", "1", "--quiet")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("Too many warnings: 2"),
  });
  const quiet = await scan("--quiet", "--json");
  expect([quiet.exitCode, quiet.json().warnings, quiet.json().diagnostics]).toEqual([0, 2, []]);

  const args = ["../tools/*.js", "a.js", "--format", "stylish"];
  const [ours, theirs] = await Promise.all([
    cli(`${repo.root}/src`, ["scan", ...args]),
    execa(`${repo.root}/node_modules/.bin/eslint`, args, { cwd: `${repo.root}/src`, reject: false }),
  ]);
  expect([ours.exitCode, ours.stdout]).toEqual([1, theirs.stdout]);
  const own = await scan("tools/*.js", "src/a.js", "-f", "./rules.cjs", "--max-warnings", "0");
  expect(own.json()).toEqual(["suggestion", { maxWarnings: 0, foundWarnings: 3 }]);

  for (const [wrong, said] of [
    [["src", "tset"], "There is no file or folder tset."],
    [["-f", "nope"], 'The formatter "nope" failed'],
    [["--max-warnings", "1.5"], '--max-warnings cannot be "1.5"'],
  ] as const)
    expect(await scan(...wrong)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(said) });
});
