import { nodesAt } from "../proof/linted-file.ts";
import type { Repair } from "./repair.ts";

/** In `"\d+\."` or `"C:\Program Files"` the backslash was meant, and removing it would hide a bug. */
export const uselessEscape: Repair = {
  rules: /^no-useless-escape$/,
  propose({ range: [start] }, file) {
    const inRegex = nodesAt(file, [start, start]).some((node) => "regex" in node && node.regex);
    const escaped = file.text[start + 1] ?? "";
    const isIdle = inRegex ? /\W|_/.test(escaped) : /["'`/<>:;,=!@#%&~-]/.test(escaped);
    return isIdle
      ? [{ edits: [{ range: [start, start + 1], text: "" }] }]
      : "the backslash may have been meant";
  },
};
