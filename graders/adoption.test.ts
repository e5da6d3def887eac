import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { openRepository } from "../checkout/repository.ts";
import { createRepository } from "../testing/repository.ts";
import { adoptionOf, withRegistration } from "./adoption.ts";

test.each(["\n", "\r\n", "\r"])(
  "registering keeps a source's BOM, comments, body and %j line ends",
  (newline) => {
    const source = (...added) =>
      ["\uFEFF---", "on: # ours", ...added, "--- ", "Text", "---", "More"].join(newline);
    expect(withRegistration(source(), "a.sh")).toBe(
      source("graders:", "  operational-value:", "    run: a.sh"),
    );
  },
);

test("a workflow is adopted when its branch is merged, and a shallow clone cannot say when that was", async () => {
  const repository = createRepository({ "a.js": "" });
  repository.git("switch", "--quiet", "--create", "factory");
  repository.commit("Add it", { ".github/workflows/eslint-miner.md": "one" });
  repository.git("switch", "--quiet", "main");
  repository.git("merge", "--quiet", "--no-ff", "--no-edit", "factory");
  const merge = repository.git("rev-parse", "HEAD");
  repository.commit("Edit it", { ".github/workflows/eslint-miner.md": "two" });
  expect(await adoptionOf(await openRepository(repository.root), "eslint-miner")).toMatchObject({
    commit: merge,
  });

  const shallow = path.join(repository.root, "../shallow");
  repository.git("clone", "--quiet", "--depth=1", pathToFileURL(repository.root).href, shallow);
  await expect(adoptionOf(await openRepository(shallow), "eslint-miner")).rejects.toMatchObject({
    code: "shallow_history",
  });
});
