import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { ESLint } from "eslint";
import { expect, test } from "vitest";
import { cli } from "../../testing/cli.ts";
import { sweptRepository } from "../../testing/sweep.ts";

const sweep = {
  before: "use(JSON.parse(JSON.stringify(input.a#)));",
  after: "use(structuredClone(input.a#));",
};
const copy = "use(JSON.parse(JSON.stringify(a)));";
const temporary = () => mkdtempSync(path.join(os.tmpdir(), "mine-"));

test("violations are what plain ESLint reports with the written module, however files are saved", async () => {
  const repository = sweptRepository({ ...sweep, files: { "src/vendor/a.js": copy } });
  repository.write({
    "src/ünï 'q'.js": `\uFEFF// 😀\r\n\r\n${copy}\r\n`,
    "src/off.js": `// eslint-disable-next-line\n${copy}\n`,
  });
  const out = temporary();
  const [rule] = (await cli(repository.root, ["mine", "--json", "--out", out])).json().rules;
  expect(rule).toMatchObject({
    name: "prefer-structured-clone",
    source: "history",
    before: "JSON.parse(JSON.stringify($x))",
    after: "structuredClone($x)",
  });

  const { default: written } = await import(pathToFileURL(rule.module).href);
  const overrideConfig = {
    files: rule.files,
    plugins: { x: { rules: { y: written } } },
    rules: { "x/y": "warn" },
  };
  const results = await new ESLint({
    cwd: repository.root,
    overrideConfigFile: true,
    overrideConfig,
  }).lintFiles(".");
  const reported = results.flatMap(({ filePath, messages }) =>
    messages.map(({ line }) => ({ file: path.relative(repository.root, filePath), line })),
  );
  expect(reported).toHaveLength(3);
  expect(rule.violations).toEqual(reported);

  writeFileSync(rule.module, "// edited");
  const again = await cli(repository.root, ["mine", "--out", out]);
  expect(again.stdout).toContain("3 violations: src/late.js:5");
  expect(readFileSync(rule.module, "utf8")).toBe("// edited");
});

test("a shallow clone says so, and is mined in full once deepened", async () => {
  const clone = temporary();
  execFileSync("git", [
    "clone",
    "--quiet",
    "--depth=2",
    pathToFileURL(sweptRepository(sweep).root).href,
    clone,
  ]);
  const shallow = await cli(clone, ["mine", "--json"]);
  expect(shallow.json()).toEqual({ rules: [], commits: 2, shallow: true });
  expect(shallow.stderr).toContain("git fetch --unshallow");
  execFileSync("git", ["fetch", "--quiet", "--unshallow"], { cwd: clone });
  expect((await cli(clone, ["mine", "--json"])).json().rules).toHaveLength(1);
});

test("a bad limit is refused", async () => {
  expect(await cli(temporary(), ["mine", "--limit", "0"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("whole number"),
  });
});
