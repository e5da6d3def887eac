import { expect, test } from "vitest";
import { createRepository } from "../testing/repository.ts";
import { editProblem } from "./monster/fix/edit-guard.ts";
import { checkNoSilencing } from "./silencing.ts";

const repo = createRepository({ "a.js": "" });

test.each([
  ["f(); // eslint-disable-line", true],
  ["/*\n  eslint-disable\n*/", true],
  ['/* eslint eqeqeq: "off" */', true],
  ["/** @ts-expect-error */", true],
  ["// prettier-ignore", true],
  ["/* global f */", true],
  ["// We never write eslint-disable here.", false],
  ['f(\n  "eslint-disable",\n);', false],
])("the monster and an agent's gate agree on whether %j silences a check", async (text, silences) => {
  repo.write({ "a.js": `${text}\n` });
  repo.git("add", "a.js");
  const refusal = await checkNoSilencing(repo.root, ["a.js"]).catch(({ code }) => code);
  expect(refusal).toBe(silences ? "agent_refused" : undefined);
  expect(editProblem("a.js", "", text) !== undefined).toBe(silences);
});
