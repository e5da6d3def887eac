import { build } from "esbuild";
import { expect, test } from "vitest";
import { createRepository } from "../testing/repository.ts";
import { licenceNotices } from "./notices.ts";

const library = (folder: string, files: Record<string, string>) =>
  Object.entries({
    "package.json": JSON.stringify({
      name: folder.split("node_modules/").at(-1),
      version: "1.0.0",
      license: "MIT",
    }),
    "index.js": "export default Math.random;",
    ...files,
  }).map(([file, text]) => [`node_modules/${folder}/${file}`, text]);

const { root, write } = createRepository(undefined, { installed: false });
write(
  Object.fromEntries([
    ...library("@scope/outer", { "index.js": 'export { default } from "inner";', LICENSE: "Outer terms" }),
    ...library("@scope/outer/node_modules/inner", { "LICENCE.md": "Inner terms", NOTICE: "Inner notice" }),
    ...library("readme-only", { "README.md": "# Usage\n\n## License\n\nCopyright Example. Readme terms" }),
    ...library("bare", { "README.md": "## License\n\nMIT" }),
  ]),
);

async function noticesOf(contents: string): Promise<string> {
  const stdin = { contents, resolveDir: root };
  const { metafile } = await build({
    absWorkingDir: root,
    stdin,
    bundle: true,
    write: false,
    metafile: true,
  });
  return licenceNotices(root, [metafile]);
}

test("gives the licence and notice of each package whose code is in the build, and of no other", async () => {
  const notices = await noticesOf('import a from "@scope/outer"; import b from "readme-only"; a(b);');
  expect(notices).toContain("inner 1.0.0\n\nInner terms\n\nInner notice");
  expect(notices).toContain("readme-only 1.0.0\n\n## License\n\nCopyright Example. Readme terms");
  expect(notices).not.toMatch(/Usage|bare|Outer terms/);
});

test("refuses a bundled package that has no licence text", async () => {
  await expect(noticesOf('import a from "bare"; a();')).rejects.toThrow(
    "bare 1.0.0 is bundled but has no licence",
  );
});
