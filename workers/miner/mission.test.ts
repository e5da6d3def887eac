import { expect, test } from "vitest";
import { tryMission } from "../../testing/mission.ts";
import { createRepository } from "../../testing/repository.ts";
import { minerMission } from "./mission.ts";

test("proposes a repeated call replacement", async () => {
  const file = (n, call, head = "") =>
    `${head}export function f${n}(a) {\n  ${call}("one ${n}", a);\n  ${call}("two");\n}\n`;
  const all = (call, head) => Object.fromEntries([1, 2, 3].map((n) => [`src/f${n}.js`, file(n, call, head)]));
  const repo = createRepository({
    "package.json": '{"type":"module"}',
    "eslint.config.js": 'export default [{ rules: { eqeqeq: "warn" } }];\n',
    "src/log.js": "export function logWarning(...a) {\n  console.warn(...a);\n}\n",
    ...all("console.warn"),
  });
  repo.commit("Log warnings in one place", all("logWarning", 'import { logWarning } from "./log.js";\n\n'));
  repo.commit("Add f4", { "src/f4.js": file(4, "console.warn") });
  const outcome = await tryMission(minerMission, "eslint-miner", repo.root);
  expect(outcome.kind).toBe("completed");
});
