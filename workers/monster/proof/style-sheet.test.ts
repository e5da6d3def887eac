import { expect, test } from "vitest";
import { styleTokens } from "./style-sheet.ts";

test.each([
  ["a{color:red;margin:0 1px}", "a {\r\n  color: red;\r\n\r\n  margin: 0\r\n    1px;\r\n}\r\n"],
  ["a,b{color:rgb( 1,2,3 );content:'x'}", 'a,\nb {\n  color: rgb(1, 2, 3);\n  content: "x";\n}'],
  [
    "a {\n// it's\n/* one\n two */\n&:hover { b: c } }",
    "a {\n  // it's  \n  /* one\n   two */\n  &:hover {\n b: c;\n}\n}",
  ],
])("%j and %j differ in layout only", (one, other) => {
  expect(styleTokens(one, "scss")).toEqual(styleTokens(other, "scss"));
});

test.each([
  ["a :hover {}", "a:hover {}"],
  ["a .b {}", "a.b {}"],
  ["a { font: bold { size: 1px } }", "a { font:bold { size: 1px } }"],
  ["#{$a} b {}", "#{$a}b {}"],
  ["a { content: 'x  y' }", "a { content: 'x y' }"],
  ["a { b: url(x, y) }", "a { b: url(x,y) }"],
  ["a { b: calc(1px - 2px) }", "a { b: calc(1px -2px) }"],
  ["@media a and (b) {}", "@media a and(b) {}"],
  ["a\\, b {}", "a\\,b {}"],
  ["// x\na {}", "// x a {}"],
  ["a\u00a0b {}", "a b {}"],
])("%j and %j are different styles", (one, other) => {
  expect(styleTokens(one, "scss")).not.toEqual(styleTokens(other, "scss"));
});

test("indentation counts in a language without braces", () => {
  expect(styleTokens("a\n  b\n    c: d", "sass")).not.toEqual(styleTokens("a\n  b\n  c: d", "sass"));
});
