import { readFileSync } from "node:fs";
import { analyze } from "@typescript-eslint/scope-manager";
import { expect, test } from "vitest";
import { declarationOf, importOf } from "../rule/helpers.ts";
import { parseFile } from "./parse.ts";

const snippets = [
  "const a = class b { m() { return b; } }; b;",
  "const a = function b(c) { var b; return [b, c]; }, d = function e() { e; }; e;",
  'import a = require("a"); export import b = a.c; a; b;',
  "namespace a { export const b = 1; if (b) { var c; } c; } a; b; c;",
  'declare module "a" { const b: 1; } declare global { var c: 1; } b; global;',
  "declare function a(b: number): typeof b; a; b; export declare function c(): void; c;",
  "function a(b: 1): void; function a(b) { b; } a;",
  "class A { static { { var a; } a; } constructor(private b) { b; } } a; A; enum B {} B;",
  "for (let a of b) { a; var c; } a; c; switch (d) { case 1: let e; e; } e;",
  "try { var a; } catch ({ b, c: [d = b, ...e] }) { b; c; d; e; } a; b;",
  "a: while (b) do var c; while (c); export default function d() { d; } d;",
];
const sources = ["scopes.ts", "term.ts"].map((file) => readFileSync(new URL(file, import.meta.url), "utf8"));

test.each([...snippets, ...sources])("names resolve as in typescript-eslint (%#)", (code) => {
  const file = parseFile("example.ts", code)!;
  file.nodes("Program");
  const references = analyze(file.program, { sourceType: "module", lib: [] })
    .scopes.flatMap((scope) => scope.references)
    .filter((reference) => reference.isValueReference);
  const describe = ({ name, range }, variable) => {
    const [definition] = variable?.defs ?? [];
    const kind = /^(Variable|Parameter|ImportBinding)$/.exec(definition?.type)?.[0];
    return `${name} at ${range[0]}: ${kind} at ${definition?.name.range[0]}`;
  };
  expect(references).not.toEqual([]);
  expect(
    references.map(({ identifier }) =>
      describe(identifier, declarationOf(identifier.name, identifier, file.context)),
    ),
  ).toEqual(references.map(({ identifier, resolved }) => describe(identifier, resolved)));
});

test("`import x = require()` is an import of the whole module", () => {
  const file = parseFile("example.ts", 'import files = require("node:fs"); files.rm;')!;
  expect(importOf(file.nodes("MemberExpression")[0], file.context)).toEqual({
    source: "node:fs",
    name: "rm",
  });
});
