import { expect, test } from "vitest";
import { followFindings, leaveUnjudged } from "./progress.ts";

test.each([
  ["the file's other findings go under a comment", ["other", "another"], { silenced: 0, unknown: 1 }],
  ["its line is edited too", ["other", "another", "edited"], { silenced: 1, unknown: 0 }],
])("a finding that has gone and is not judged, when %s", (_case, identities, expected) => {
  const hidden = identities.map((identity) => ({
    identity,
    file: "a.js",
    suppression: { kind: "directive" },
  }));
  const debt = {
    scan: { linted: { "a.js": "" }, unknown: [], failures: [] },
    uncommented: () => [],
    commented: () => hidden,
    withIdentity: () => [],
  };
  const files = [{ file: "a.js", identities: ["own"], others: 2, suppressed: 0, options: "" }];
  const { progress, vanished } = followFindings({ rule: "eqeqeq", files }, debt, {});
  leaveUnjudged({ progress, vanished });
  expect({ silenced: progress.silenced.length, unknown: progress.unknown.length }).toEqual(expected);
});
