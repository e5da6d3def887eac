import { build } from "esbuild";
import { ESLint } from "eslint";
import { glob } from "tinyglobby";
import tseslint from "typescript-eslint";
import { expect, test } from "vitest";
import { packageFile } from "../checkout/package-files.ts";

const root = packageFile("");

test("no source files import each other in a circle", async () => {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: await glob("{cli,graders,workflows,factory,workers,prompts,checkout,plans}/**/*.ts", {
      cwd: root,
      ignore: "**/*.test.ts",
    }),
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    packages: "external",
    outdir: "unwritten",
    write: false,
    metafile: true,
  });

  const circles = [];
  const visited = new Set();
  function visit(file, trail) {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file].join(" → "));
    if (visited.has(file)) return;
    visited.add(file);
    // An import() runs after its file has loaded, so it cannot see a half-loaded module.
    for (const { path, kind, external } of metafile.inputs[file].imports) {
      if (!external && kind !== "dynamic-import") visit(path, [...trail, file]);
    }
  }
  for (const file of Object.keys(metafile.inputs)) visit(file, []);
  expect(visited).toContain("cli/main.ts");
  expect(circles).toEqual([]);
});

const eslint = new ESLint({ cwd: root, overrideConfig: tseslint.configs.disableTypeChecked });

test.each([
  ["checkout/a.ts", 'import "../prompts/render.ts";', ["order"]],
  ["prompts/a.ts", 'import "../checkout/git.ts";', []],
  ["factory/queue/a.ts", 'await import("../../graders/series.ts");', ["order"]],
  ["plans/a.ts", 'export * from "../testing/cli.ts";', ["order"]],
  ["workers/refiner/search/a.ts", 'import "../examples/gather.ts";', []],
  ["graders/a.ts", 'await import("../factory/hosts/local/host.ts");', ["host"]],
])("lint keeps the order of folders: %s with %s", async (filePath, code, expected) => {
  const [{ messages }] = await eslint.lintText(code, { filePath });
  expect(messages.map(({ messageId, message }) => messageId ?? message)).toEqual(expected);
});
