import { beforeAll, expect, test } from "vitest";
import { tryLaws, trySameProgram } from "../../../testing/random-programs.ts";
import { loadSandbox } from "../../refiner/oracles/sandbox.ts";

beforeAll(loadSandbox);

test.each([
  ["a mutation that is called the same program", trySameProgram, 1500],
  ["a rewrite that a law allows", tryLaws, 250],
])("%s behaves as before", (_, trial, seeds) => {
  const trials = Array.from({ length: seeds }, (_, seed) => trial(seed));
  expect(trials.flatMap(({ disagreement }) => disagreement ?? [])).toEqual([]);
  expect(trials.reduce((sum, { proven }) => sum + proven, 0)).toBeGreaterThan(100);
});
