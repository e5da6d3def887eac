import { expect, test } from "vitest";
import { gainsDirective, withoutDirectives } from "./directives.ts";

test.each([
  ["a(); // eslint-disable-line x", "a(); // eslint-disable-lin_ x"],
  ["/*\n  global a */", "/*\n  globa_ a */"],
  ["/* exported a */ /* eslint x: 0 */", "/* exporte_ a */ /* eslin_ x: 0 */"],
  ["<!-- svelte-ignore a11y -->", "<!-- svelte-ignor_ a11y -->"],
  ["# eslint-disable yml/x", "# eslint-disabl_ yml/x"],
  ["// globalThis is eslint's", "// globalThis is eslint's"],
])("%j becomes %j", (text, expected) => {
  expect(withoutDirectives(text)).toBe(expected);
});

test.each([
  ["a\n// eslint-disable-next-line\nb\n", "c\r\n\r\n  // eslint-disable-next-line\r\nb\r\nd", false],
  ["// eslint-disable-next-line\na\nb\n", "a\n// eslint-disable-next-line\nb\n", true],
  ["/* global a,\n b,\n c */", "/* global a,\n b,\n c, d */", true],
  ["/* global a */", "", false],
])("from %j to %j, a directive is gained: %s", (before, after, expected) => {
  expect(gainsDirective(before, after)).toBe(expected);
});
