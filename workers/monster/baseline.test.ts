import { expect, test } from "vitest";
import { openRepository } from "../../checkout/repository.ts";
import { scan } from "../../checkout/scan/scan.ts";
import { flatConfig } from "../../testing/eslint.ts";
import { createRepository } from "../../testing/repository.ts";
import { priorValue } from "./baseline.ts";

test("scanning the earlier commit leaves today's results in the cache", async () => {
  const repo = createRepository();
  repo.commit("Start", { "eslint.config.mjs": flatConfig({ rules: {} }) }, "2027-01-01T00:00:00.000Z");
  const today = { "eslint.config.mjs": flatConfig({ rules: { "no-var": 1 } }), "a.js": "var a;\n" };
  repo.commit("Grow", today, "2027-02-01T00:00:00.000Z");
  const repository = await openRepository(repo.root);
  await scan(repository);

  const adoption = { commit: "HEAD", adoptedAt: "2027-02-01T00:00:00.000Z" };
  expect(await priorValue(repository, adoption, 14)).toEqual({
    because: "there was no debt 14 days before adoption",
  });
  expect(await scan(repository)).toMatchObject({ warnings: 1, reused: 2 });
});
