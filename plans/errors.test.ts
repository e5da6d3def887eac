import { expect, test } from "vitest";
import { failure } from "../workers/mission.ts";
import { FactoryError } from "./errors.ts";

test.each([
  ["disk_full", false],
  ["git_failed", false],
  ["agent_timeout", false],
  ["bad_settings", true],
  ["partial_clone", true],
  ["no_eslint", true],
])("a worker that fails with %s gives up for the day: %s", (code, lasting) => {
  expect(failure(new FactoryError(code, "It failed.", "Mend it."))).toMatchObject({ reason: code, lasting });
});

test("an unexpected error is retried", () => {
  expect(failure(new TypeError("Oops"))).toMatchObject({ reason: "worker_failed", lasting: false });
});
