import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from "node:fs";
import os from "node:os";
import path from "node:path";
import { execa } from "execa";
import { beforeAll, expect, test } from "vitest";
import { packageFile } from "../checkout/package-files.ts";
import { commands } from "../cli/specs.ts";
import { buildShop } from "../examples/shop.ts";
import { codeBlocks } from "../testing/docs.ts";
import { createRepository } from "../testing/repository.ts";

const folder = mkdtempSync(path.join(os.tmpdir(), "installed-"));
const shop = createRepository(undefined, { name: "app" });
const installed = (...args) =>
  execa(path.join(folder, "node_modules/.bin/eslint-factory"), args, {
    cwd: shop.root,
    reject: false,
    stdin: "ignore",
  });

beforeAll(async () => {
  // Packing in place would rebuild dist/ under the other tests.
  const copy = path.join(folder, "source");
  cpSync(packageFile(""), copy, {
    recursive: true,
    filter: (file) => !["node_modules", ".git", ".demo", "bench-inputs"].includes(path.basename(file)),
  });
  await execa("npm", ["pkg", "delete", "scripts.prepare"], { cwd: copy });
  const { stdout: tarball } = await execa("npm", ["pack", "--silent"], { cwd: copy });
  writeFileSync(path.join(folder, "package.json"), "{}");
  await execa("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", `./source/${tarball}`], {
    cwd: folder,
  });
  buildShop(shop);
}, 400_000);

test("the packed package, installed elsewhere, runs a day", async () => {
  const { works } = JSON.parse((await installed("run", "--json")).stdout);
  expect(works.map(({ state }) => state)).toEqual(["verified", "verified", "verified"]);
  expect(readdirSync(path.join(folder, "node_modules/eslint-factory-workers/schemas"))).toContain(
    "eslint-factory.schema.json",
  );
});

test("the package, and the build that init vendors from it, carry the licences of what is bundled", async () => {
  const file = "dist/THIRD-PARTY-NOTICES.txt";
  const notices = readFileSync(path.join(folder, "node_modules/eslint-factory-workers", file), "utf8");
  // The command bundles the first, and only the report's page the second.
  for (const licence of ["commander/LICENSE", "chart.js/LICENSE.md"]) {
    expect(notices).toContain(readFileSync(packageFile(`node_modules/${licence}`), "utf8").trim());
  }
  expect(notices).not.toMatch(/^(vitest|eslint) \d/m);

  const { root } = createRepository({ "a.js": "" });
  await installed("-C", root, "init", "--repo", "acme/app");
  const vendored = await execa("tar", ["-xzOf", ".github/eslint-factory/build.tgz", file], { cwd: root });
  expect(vendored.stdout).toBe(notices.trimEnd());
});

test("the API example in the docs runs", async () => {
  const { code } = codeBlocks().find(({ title }) => title === "api-example.mjs");
  writeFileSync(path.join(folder, "example.mjs"), code);
  const { stdout } = await execa(process.execPath, [path.join(folder, "example.mjs")], { cwd: shop.root });
  expect(JSON.parse(stdout)).toMatchObject({ verdict: "findings", warnings: 7, rules: 1, problems: [] });
  expect(existsSync(path.join(folder, "node_modules/eslint-factory-workers/types/cli/api.d.ts"))).toBe(true);
});

test("every command shown in the docs or the help runs, or lacks only what its example names (slow)", async () => {
  mkdirSync(path.join(shop.root, "../clones"));
  await execa("git", ["update-ref", "refs/remotes/origin/release", "HEAD"], { cwd: shop.root });
  const lines = codeBlocks()
    .filter(({ language }) => language === "sh")
    .flatMap(({ code }) => code.split(/\n| && /))
    .concat(commands.flatMap(({ examples = [] }) => examples.map((example) => `eslint-factory ${example}`)))
    .map((line) => line.replace(/\s+[#|>].*/, ""))
    .filter((line) => line.startsWith("eslint-factory "));
  expect(lines.length).toBeGreaterThan(30);

  // A token, a commit, or the id, rule or file of somebody else's repository.
  const lacking =
    /^(no_(token|github_repository|rule|run|such_path)|unknown_(work|run)|bad_examples|not_(a_pull_request|committed))$/;
  const failures = [];
  for (const line of new Set(lines)) {
    const words = line
      .match(/"[^"]*"|'[^']*'|\S+/g)
      .slice(1)
      .map((word) => word.replace(/^["']|["']$/g, ""));
    const { exitCode, stdout, stderr } = await installed(
      ...(words.includes("--format") ? [] : ["--json"]),
      ...words,
    );
    const code = exitCode === 2 && (JSON.parse(stdout || "{}").error?.code ?? stderr);
    if (code && !lacking.test(code)) failures.push(`${line}: ${code}`);
  }
  expect(failures).toEqual([]);
}, 500_000);
