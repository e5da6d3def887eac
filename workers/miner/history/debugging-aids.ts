import { areaOf } from "../filters/scope.ts";

const focusedTests = Object.entries({
  "focused-test": /\b(describe|context|it|test)\.only\b/,
  "focused-jasmine-test": /^\s*f(it|describe)\(["'`]/m,
});
const logOrBlank = /^\s*(console\.log\(.*)?$/;

export const debugLogIn = (area: string): string => `debug-log ${area}`;

/** The debugging aids that a hunk of a diff takes out. A log line that goes with other code is no leftover. */
export const aidsRemovedBy = (removed: string, added: string, file: string): string[] => [
  ...focusedTests.flatMap(([aid, pattern]) => (pattern.test(removed) && !pattern.test(added) ? aid : [])),
  ...(added.trim() === "" &&
  removed.trim() !== "" &&
  removed.split("\n").every((line) => logOrBlank.test(line.trimEnd()))
    ? [debugLogIn(areaOf(file))]
    : []),
];
