import { areaOf } from "../filters/scope.ts";

const focusedTest = /\b(describe|context|it|test)\.only\b|^\s*f(it|describe)\(["'`]/m;
const logOrBlank = /^\s*(console\.log\(.*)?$/;

export const debugLogIn = (area: string): string => `debug-log ${area}`;

/** The debugging aids that a hunk of a diff takes out. A log line that goes with other code is no leftover. */
export const aidsRemovedBy = (removed: string, added: string, file: string): string[] => [
  ...(focusedTest.test(removed) && !focusedTest.test(added) ? ["focused-test"] : []),
  ...(added.trim() === "" &&
  removed.trim() !== "" &&
  removed.split("\n").every((line) => logOrBlank.test(line.trimEnd()))
    ? [debugLogIn(areaOf(file))]
    : []),
];
