import { expect, test } from "vitest";
import { packageFile } from "../../../checkout/package-files.ts";
import { sameProgramAs } from "./same-program.ts";

const same = (file, before, after, options) => sameProgramAs(packageFile(file), before, options)(after);
const vue = (script, template) =>
  `<script setup lang="ts">${script}</script>\n<template>${template}</template>\n`;

test.each([
  ["a.js", "if (a) b();", "if (a) {\n  b()\n}"],
  ["a.js", "\uFEFFf('a')\r\n", 'f("a");\n'],
  ["a.js", "export const f = (x) => { return x['y']; };", "export const f = (x) => x.y;"],
  [
    "a.js",
    "export function f(e) { if (e) { return 1; } else { return 2; } }",
    "export function f(error) { if (error) { return 1; } return 2; }",
  ],
  ["a.js", 'import { b, a } from "x"; f(a, b);', 'import { a, b } from "x"; f(a, b);'],
  ["a.jsx", "f(<p>one two <b /></p>);", 'f(<p>\n  one\n  two{" "}\n  <b />\n</p>);'],
  [
    "a.ts",
    'import { A } from "x"; export type B = Array<A>;',
    'import type { A } from "x"; export type B = A[];',
  ],
  ["a.json", '{"a":[1,2]}', '{\n  "a": [1, 2]\n}\n'],
  ["a.yml", "a: 'b'", "a: b\n"],
  ["a.md", "# A\n\n```js\nf('a')\n```\n", '# A\n\n```js\nf("a");\n```\n'],
  ["a.vue", vue("const a = 'x'", '<p v-bind:id="a"></p>'), vue('const a = "x";', '<p :id="a" />')],
  ["a.svelte", "<script>let a = 'x'</script><p>{a}</p>", '<script>\n  let a = "x";\n</script><p>{a}</p>'],
])("%s: %j is the same program as %j", (file, before, after) => {
  expect(same(file, before, after)).toBe(true);
});

test.each([
  ["a.js", "f({ a: function () {} });", "f({ a() {} });"],
  ["a.js", "f(function () {});", "f(() => {});"],
  ["a.js", 'f("" + x);', "f(`${x}`);"],
  ["a.js", "export function f(a, b) { return a; }", "export function f(a) { return a; }"],
  ["a.js", "function a() {} f(a); export {};", "function b() {} f(b); export {};"],
  ["a.js", "export function f() { g(a); var a = 1; }", "export function f() { g(a); let a = 1; }"],
  ["a.js", "export function f() { let a = 1; return a; }", "export function f() { return a; let a = 1; }"],
  ["a.js", "export function f(o) { o.a; }", "export function f(o) {}"],
  ["a.js", "export function f() { let a = 1; a = 2; }", "export function f() { const a = 1; a = 2; }"],
  ["a.js", 'import a from "x"; f();', "f(); export {};"],
  ["a.js", 'import "x"; import "y";', 'import "y"; import "x";'],
  ["a.js", 'import(/* webpackChunkName: "a" */ "x");', 'import(/* WebpackChunkName: "a" */ "x");'],
  ["a.js", '"use strict"; f(this);', "f(this);"],
  ["a.js", "var a = g(); f(a);", "var b = g(); f(b);"],
  ["a.js", "const a = b\n;(c).d()", "const a = b\n(c).d()"],
  ["a.js", "function unused() { f(1); } export {};", "function unused() { f(2); } export {};"],
  ["a.js", "f(1);", "f(1;"],
  ["a.js", "prices.forEach((price) => { f(price); });", "for (const price of prices) f(price);"],
  ["a.js", "const size = 900n; size > 512n ? 512n : size;", "const size = 900n; Math.min(size, 512n);"],
  ["a.ts", "const { sticky = true } = options; f(sticky);", "const { sticky } = options; f(sticky);"],
  [
    "a.js",
    "export function f(a) { try { x; } catch { g(); } let x = a; }",
    "export function f(a) { try {} catch { g(); } let x = a; }",
  ],
  ["a.jsx", "f(<p>a <b /></p>);", "f(<p>a\n<b /></p>);"],
  ["a.ts", "export enum A { sep }", "export enum A { separator }"],
  ["a.ts", "export type Props = 1;", "export type Properties = 1;"],
  ["a.ts", "export class A { @f a: number = 0; }", "export class A { @f a = 0; }"],
  ["a.d.ts", "declare const enum A { b = 1 }", "declare const enum A { b = 2 }"],
  ["a.ts", '/// <reference types="x" />\nf();', '// / <reference types="x" />\nf();'],
  ["a.json", '{"2":1,"1":2}', '{"1":2,"2":1}'],
  ["a.yml", "a: 'no'", "a: no"],
  ["a.md", "```js\nvar a = b == c\n```\n", "```js\nvar a = b === c\n```\n"],
  ["a.vue", vue("const a = f();", "<p>{{ a }}</p>"), vue("const b = f();", "<p>{{ a }}</p>")],
  ["a.vue", vue("defineProps<{ a: string }>();", "<p />"), vue("defineProps<{ a: number }>();", "<p />")],
  ["a.css", "a{}", "a {}"],
])("%s: %j is another program than %j", (file, before, after) => {
  expect(same(file, before, after)).toBe(false);
});

test("the repository's compiler options decide whether an import is kept", () => {
  const [types, onlyTypes] = ["", "type "].map((word) => `import ${word}{ A } from "x"; export let a: A;`);
  expect([{}, { keepsImports: true }].map((options) => same("a.ts", types, onlyTypes, options))).toEqual([
    true,
    false,
  ]);
  const [imported, bare] = ['import React from "react"; export default <a />;', "export default <a />;"];
  expect([{ automaticJsx: true }, {}].map((options) => same("a.tsx", imported, bare, options))).toEqual([
    true,
    false,
  ]);
});
