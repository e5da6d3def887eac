import { expect, test } from "vitest";
import { cli } from "../../../testing/cli.ts";
import { tsconfig, typeScriptConfig } from "../../../testing/fix-cases.ts";
import { createRepository, type Files, type TestRepository } from "../../../testing/repository.ts";

const caught = (name: string, read: string): string =>
  `try { await load() } catch (${name}) { show(${read}) }\n`;
const head = "import { load, show } from '../lib/api'\n";
const page = head + caught("e: any", "e.message") + caught("error: any", "error?.message || 'Failed'");

const application = (files: Files = {}): TestRepository =>
  createRepository({
    "eslint.config.mjs": typeScriptConfig({ "@typescript-eslint/no-explicit-any": "error" }),
    "tsconfig.json": tsconfig(),
    "lib/api.ts": `export async function load() {\n\tthrow { message: 'Denied' }\n}\nexport declare function show(text?: string): void\n`,
    "pages/a.ts": page,
    "pages/b.ts": `${head}load().catch((e: any) => show(e.message))\n${caught("e: any", "e.code")}`,
    "pages/strict.ts": `${head}export let text: string | null\ntry { await load() } catch (e: any) { text = e.message; ''.concat(e.message) }\n`,
    "pages/alone.ts": `import 'node:fs'\ntry { JSON.parse(await Promise.any([])) } catch (e: any) { String(e.message) }\n`,
    ...files,
  });

test("one new helper reads the message of whatever is caught, and later fixes use it (slow)", async () => {
  const repository = application();
  const alone = repository.read("pages/alone.ts");
  await cli(repository.root, ["fix", "--write"]);
  const imports = `${head}import { getErrorMessage } from '../lib/errors'\n`;
  const fixed =
    imports + caught("e", "getErrorMessage(e)") + caught("error", "getErrorMessage(error) || 'Failed'");
  expect(repository.read("pages/a.ts")).toBe(fixed);
  expect(repository.read("pages/b.ts")).toBe(
    `${imports}load().catch((e: unknown) => show(getErrorMessage(e)))\n${caught("e: any", "e.code")}`,
  );
  expect(repository.read("pages/strict.ts")).toContain(
    "{ text = getErrorMessage(e) ?? ''; ''.concat(getErrorMessage(e) ?? '') }",
  );
  expect(repository.read("pages/alone.ts")).toBe(alone);
  expect(repository.read("lib/errors.ts")).toContain("\n\tif (typeof error === 'object' &&");
  const { getErrorMessage } = await import(`${repository.root}/lib/errors.ts`);
  const thrown = [new Error("a"), { message: "b" }, "c", {}];
  expect(thrown.map((each) => getErrorMessage(each))).toEqual(["a", "b", undefined, undefined]);

  repository.commit("More", { "pages/c.ts": page });
  await cli(repository.root, ["fix"]);
  expect(repository.git("diff", "--name-only", "HEAD", "eslint-factory/fix")).toBe("pages/c.ts");
  expect(`${repository.git("show", "eslint-factory/fix:pages/c.ts")}\n`).toBe(fixed);
});

test.each<[string, Files]>([
  ["the team has its own", { "lib/own.ts": "export const errorMessage = (e: unknown) => String(e)\n" }],
  ["too few could import it", { "pages/a.ts": "export {}\n" }],
  [
    "parsed data is thrown",
    { "lib/body.ts": "export async function f() { const { error } = JSON.parse(''); throw error }\n" },
  ],
])("no helper is added where %s", async (_, files) => {
  const repository = application(files);
  expect((await cli(repository.root, ["fix", "--write"])).exitCode).toBe(0);
  expect(repository.git("status", "--porcelain")).toBe("");
});
