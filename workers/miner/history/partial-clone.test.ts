import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { cli } from "../../../testing/cli.ts";
import { createRepository, openTestRepository } from "../../../testing/repository.ts";

test("a clone without its old files is refused at once, and the remedy works", async () => {
  const version = (n) =>
    Object.fromEntries(Array.from({ length: 201 }, (_, file) => [`f${file}.js`, `use(${file}, ${n});\n`]));
  const origin = createRepository({ "a.js": "" }, { installed: false });
  for (const n of [1, 2]) origin.commit(`Version ${n}`, version(n));
  origin.git("config", "uploadpack.allowFilter", "true");
  origin.git("clone", "--filter=blob:none", pathToFileURL(origin.root).href, "../partial");
  const clone = openTestRepository(path.join(origin.root, "../partial"));

  expect((await cli(clone.root, ["mine", "--json"])).json().error).toMatchObject({ code: "partial_clone" });
  clone.git("fetch", "--refetch", "--no-filter");
  expect((await cli(clone.root, ["mine", "--json"])).json()).toMatchObject({ rules: [], commits: 3 });
});
