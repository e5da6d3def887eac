import { areaOf } from "../filters/scope.ts";

const focusedTests = Object.entries({
  "focused-test": /(?<=\b(describe|context|it|test))\.only(?=[.(])/,
  "focused-jasmine-test": /(?<=^\s*)f(?=(it|describe)\(["'`])/m,
});
const logOrBlank = /^\s*(console\.log\(.*)?$/;

/** The line must come back without its focus. Otherwise the test was only moved, indented or deleted. */
const unfocuses = (focus: RegExp, removed: string, added: string): boolean =>
  removed.split("\n").some((line) => focus.test(line) && added.includes(line.replace(focus, "").trim()));

export const debugLogIn = (area: string): string => `debug-log ${area}`;

/** The debugging aids that a hunk of a diff takes out. A log line that goes with other code is no leftover. */
export const aidsRemovedBy = (removed: string, added: string, file: string): string[] => [
  ...focusedTests.flatMap(([aid, pattern]) => (unfocuses(pattern, removed, added) ? aid : [])),
  ...(added.trim() === "" &&
  removed.trim() !== "" &&
  removed.split("\n").every((line) => logOrBlank.test(line.trimEnd()))
    ? [debugLogIn(areaOf(file))]
    : []),
];
