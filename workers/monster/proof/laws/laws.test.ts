import { expect, test } from "vitest";
import { fixCases, tsconfig, typeScriptConfig } from "../../../../testing/fix-cases.ts";

/** Each case is a body of this function, with what it must become. */
const inFunction = (extension, parameters, cases) =>
  cases.map((bodies, index) => [
    `${index}.${extension}`,
    ...bodies.map((body) => `export function f(${parameters}) {\n${body}\n}\n`),
  ]);
const on = (...rules) => Object.fromEntries(rules.map((rule) => [rule, "warn"]));

test("a rewrite is made only where its conditions hold", async () => {
  const scripts = inFunction("js", "x, g", [
    ["var a = 1;\nvar b = 2;\nb++;\nreturn a + b;", "const a = 1;\nlet b = 2;\nb++;\nreturn a + b;"],
    ["for (var i = 0; i < 2; i++) g(i);", "for (let i = 0; i < 2; i++) g(i);"],
    [
      "function h() { return a; }\nvar a = 1;\nreturn h();",
      "function h() { return a; }\nconst a = 1;\nreturn h();",
    ],
    ["g(a);\nvar a = 1;"],
    ["h();\nvar a = 1;\nfunction h() { g(a); }"],
    ["if (x) { var a = 1; }\nreturn a;"],
    ["for (var i = 0; i < 2; i++) g(() => i);"],
    ["while (g()) { var a; a = a || x; g(a); }"],
    ["var a = 1;\nreturn eval('a = 2');"],
    ["return typeof x == 'string';", "return typeof x === 'string';"],
    ["return x == 1;"],
    ["const n = 1;\nreturn 'a' + n;", "const n = 1;\nreturn `a${n}`;"],
    ['return \'$\' + "{`\\"" + 1;', 'return `\\${\\`"${1}`;'],
    ["return 'a' + x;"],
    ["return { user: function (name) { this.name = name; } };"],
    ["g(function () {});"],
    ["return x.map(function (y) { return y; });", "return x.map((y) => { return y; });"],
    ["return /\\-\\./.test(x) && '\\/\\d';", "return /-\\./.test(x) && '/\\d';"],
    ["return /\\-/.source;"],
    [
      "switch (x) {\n  case 1:\n    const a = g();\n    return a; // Why.\n}",
      "switch (x) {\n  case 1: {\n    const a = g();\n    return a; // Why.\n  }\n}",
    ],
    ["switch (x) {\n  case 1:\n    const a = g();\n  case 2:\n    return a;\n}"],
    ["let a = 0;\nif (x) a = 1;\nelse a = 2;\nreturn a;", "let a;\nif (x) a = 1;\nelse a = 2;\nreturn a;"],
    ["let a = g();\nif (x) a = 1;\nelse a = 2;\nreturn a;"],
    ["if (x) {}"],
    ["return !x in g;"],
    [
      "for (var i = 0; i < 2; i++) g(i);\nfor (var i in x) g(i);",
      "for (let i = 0; i < 2; i++) g(i);\nfor (const i in x) g(i);",
    ],
    ["for (var i = 0; i < 2; i++) g(i);\nfor (var i in x) g(i);\nreturn i;"],
    ["var a;\njest.mock('x', () => { a = 1; });\nreturn a;"],
    ["const y = String(x)\nObject.assign({}, x, { y }).show()"],
  ]);
  const typed = inFunction(
    "ts",
    "s: string, n: number, o: { a?: { b: 1 } } | undefined, m: string | null, u?: string",
    [
      ["return s == 'a' || m != s;", "return s === 'a' || m !== s;"],
      ["return m == u;"],
      ["return [s][n] == m;"],
      ["return (s as unknown as number) == n;"],
      ["return s + ':' + n;", "return `${s}:${n}`;"],
      ["return 'a' + o;"],
      ["return o || {};", "return o ?? {};"],
      ["return u || '';", "return u ?? '';"],
      ["return u || 'none';"],
      ["return o && o.a && o.a.b;", "return o?.a?.b;"],
      ["return m && m.length;"],
    ],
  );
  const handlers = (element, setter) => `import { useState } from "react";
declare const save: () => void;
const [, set]: [1, (next: 1) => void] = useState(1);
export default [<a onClick={() => ${element}} />, <Form onDone={() => save()} onReset={() => ${setter}} />];\n`;
  const voids = ["void.tsx", handlers("save()", "set(1)"), handlers("{ save(); }", "{ set(1); }")];
  const core = on(
    "no-var",
    "prefer-const",
    "eqeqeq",
    "prefer-template",
    "object-shorthand",
    "prefer-arrow-callback",
    "no-useless-escape",
    "no-case-declarations",
    "no-useless-assignment",
    "no-empty",
    "no-unsafe-negation",
    "prefer-object-spread",
  );
  const config = typeScriptConfig(core, { projectService: true }).replace(
    /\];\n$/,
    `{ files: ["*.{ts,tsx}"], rules: ${JSON.stringify(on("@typescript-eslint/no-confusing-void-expression", "@typescript-eslint/prefer-nullish-coalescing", "@typescript-eslint/prefer-optional-chain"))} }];`,
  );
  const { actual, expected } = await fixCases(
    [...scripts, ...typed, voids, ["page.js", "var MathJax = {};\n"]],
    {
      "index.html": '<script src="page.js"></script>',
      "eslint.config.mjs": config,
      "react.d.ts": 'declare module "react";\n',
      "tsconfig.json": tsconfig(),
    },
  );
  expect(actual).toEqual(expected);
});

test("unused names go, to a fixed point, and every effect stays", async () => {
  const cases = [
    [
      "chain.js",
      'import { join } from "node:path";\nimport { a, b } from "./pure.js";\n\n/** Helps. */\nfunction help() {\n  return join(a);\n}\n\nexport default b;\n',
      'import { b } from "./pure.js";\n\nexport default b;\n',
    ],
    ["runs.js", 'import { c } from "./loud.js";\nexport default 1;\n'],
    [
      "loaded.js",
      'import "./via.js";\nimport { c } from "./loud.js";\nexport default 1;\n',
      'import "./via.js";\nexport default 1;\n',
    ],
    ["last-use.ts", 'import { c } from "./loud.js";\nconst d = c;\nexport default 1;\n'],
    ["elided.ts", 'import d, { c } from "./loud.js";\nexport default 1;\n', "export default 1;\n"],
    [
      "lines.js",
      'import {\n  a, // First.\n  b,\n} from "./pure.js";\nexport default b;\n',
      'import {\n  b,\n} from "./pure.js";\nexport default b;\n',
    ],
    [
      "lone.js",
      'import {\n  a,\n  b,\n} from "./pure.js";\nexport default b;\n',
      'import { b } from "./pure.js";\nexport default b;\n',
    ],
    [
      "orphan.js",
      "const MOST = 1, KEPT = 2;\nconst a = MOST;\nexport default 1;\n",
      "const KEPT = 2;\nexport default 1;\n",
    ],
    [
      "hooks.ts",
      'import { useNavigate, useLocation } from "react-router";\nimport { useUser, usePoll } from "./own-hooks.js";\nexport function Page(props) {\n  const go = useNavigate();\n  const place = useLocation();\n  const { name } = useUser();\n  const poll = usePoll();\n  const { id } = props;\n  return 1;\n}\n',
      'import { useLocation } from "react-router";\nimport { usePoll } from "./own-hooks.js";\nexport function Page(_props) {\n  const place = useLocation();\n  const poll = usePoll();\n  return 1;\n}\n',
    ],
    [
      "handler.jsx",
      "const close = (event) => g();\nexport default <a onClick={close} />;\n",
      "const close = () => g();\nexport default <a onClick={close} />;\n",
    ],
    [
      "render.jsx",
      "export function Card(props) {\n  const { user } = props;\n  const initials = user.name.split(' ').map((word) => word[0]).join('');\n  const day = new Date(user.at).toLocaleDateString();\n  return <a />;\n}\n",
      "export function Card() {\n  return <a />;\n}\n",
    ],
    [
      "render-effects.jsx",
      "export function Card({ all }) {\n  const sent = all.map(send);\n  const last = all.pop();\n  try {\n    const id = all.first.id;\n    g();\n  } catch {\n    return null;\n  }\n  return <a />;\n}\n",
    ],
    [
      "render-namesakes.jsx",
      "export function Chat({ socket, maps, count, formState, searchParams }) {\n  const joined = socket.join('a');\n  const drawn = maps.map('b');\n  const tick = count.value;\n  const { isDirty } = formState;\n  const query = searchParams.q;\n  return <a />;\n}\n",
    ],
    ["later.js", "// TODO: wire up\nconst a = 1;\nexport default 2;\n"],
    [
      "reflow.js",
      "export function Panel(node) {\n  const height = node.offsetHeight;\n  node.innerHTML = '<br/>';\n}\n",
    ],
    ["environment.js", "const key = process.env.KEY || '';\nexport default 1;\n", "export default 1;\n"],
    [
      "spaced.js",
      'import Link from "next/link";\nexport const a = 1;\n\n\nconst b = 2;\n\n\nexport default 3;\n',
      "export const a = 1;\n\n\nexport default 3;\n",
    ],
    [
      "unresolved.ts",
      "function f() { return [b, c, d, e, h, i, j, k, l, m]; }\nexport default (request) => [request, Reqest];\n",
      "export default (request) => [request, Reqest];\n",
    ],
    [
      "unset.js",
      'import { useState } from "react";\nconst [a, setA] = useState(0);\nconst reset = () => setA(0);\nexport default a;\n',
    ],
    [
      "badge.tsx",
      "type Props = { a: 1; b: 1; c?: 1 };\nexport const Badge = ({ a, b, c }: Props) => a;\n",
      "type Props = { a: 1; b: 1; c?: 1 };\nexport const Badge = ({ a, b }: Props) => a;\n",
    ],
    ["badges.tsx", 'import { Badge } from "./badge";\nexport default <Badge a={1} b={1} />;\n'],
    ["documented.jsx", "/** Takes `a` and `b`. */\nexport const Card = ({ a, b }) => a;\n"],
    ["same-line.js", "export const a = 1; const b = 2;\n", "export const a = 1;\n"],
    ["later.js", "const a = 1; // Kept for the next release.\nexport default 1;\n"],
    [
      "group.js",
      "export const a = 1;\n\n// Swiping\nconst b = 2;\nconst c = 3;\n\nexport default 4;\n",
      "export const a = 1;\n\nexport default 4;\n",
    ],
    [
      "options.js",
      "export default { signIn({ user, account }) { return user; } };\n",
      "export default { signIn({ user }) { return user; } };\n",
    ],
    [
      "awaited.js",
      "const a = await request.json().catch(g);\nconst b = await from('a').insert(g).select();\nexport {};\n",
      "const a = await request.json().catch(g);\nawait from('a').insert(g).select();\nexport {};\n",
    ],
    ["jsx.jsx", 'import React from "react";\nimport { a } from "./pure.js";\nexport default <a.b />;\n'],
    ["doc.js", 'import { a } from "./pure.js";\n/** @type {typeof a} */\nexport default 1;\n'],
    ["umd.js", "function save() {}\nif (typeof module !== 'undefined') module.exports = 1;\n"],
    ["shim.d.ts", 'import { a } from "./pure.js";\ndeclare module "./pure.js" {}\n'],
    [
      "cycle.js",
      'import { Child } from "./child.js";\nimport { Base } from "./base.js";\nexport default Base;\n',
    ],
    ["fixture.js", "test('a', ({ page, loggedIn }) => page);\nexport {};\n"],
    ["reactive.js", "export default watchEffect(() => { const { id, page } = props; return id; });\n"],
    [
      "word.js",
      "// A computed page.\nconst { id, page } = g();\nexport default id;\n",
      "// A computed page.\nconst { id } = g();\nexport default id;\n",
    ],
    ["only-prop.tsx", "const Card = ({ b }: { b: 1 }) => 1;\nexport default <Card b={1} />;\n"],
    ["prop.tsx", "const Card = ({ a, b }: { a: 1; b: 1 }) => a;\nexport default <Card a={1} b={1} />;\n"],
    [
      "component.js",
      'import Quiet from "./Quiet.vue";\nimport Styled from "./Styled.vue";\nexport default 1;\n',
      'import Styled from "./Styled.vue";\nexport default 1;\n',
    ],
    [
      "silenced.js",
      "// eslint-disable-next-line @typescript-eslint/no-unused-vars\nconst { id, page } = g();\nexport default id;\n",
      "const { id } = g();\nexport default id;\n",
    ],
    [
      "kept.js",
      "// eslint-disable-next-line @typescript-eslint/no-unused-vars\nconst pay = () => g();\nexport default 1;\n",
    ],
    [
      "kept-import.ts",
      '// eslint-disable-next-line @typescript-eslint/no-unused-vars\nimport { transition } from "d3-transition";\nexport default 1;\n',
    ],
    ["never.ts", "export function f(a: never) {\n  const all: never = a;\n  return a;\n}\n"],
    [
      "heading.js",
      "export const a = 'with (';\n\n// === Constants ===\nconst b = 2;\n\nexport default 3;\n",
      "export const a = 'with (';\n\n// === Constants ===\n\nexport default 3;\n",
    ],
    [
      "import-headings.ts",
      'import { a } from "a";\n// Hooks to mock\nimport type { B } from "./b";\nimport type { C } from "./c";\nimport { d } from "d";\n// Icons\nimport type { E } from "e";\nimport { f } from "f";\n// import { g } from "g";\nimport type { H } from "h";\n\nexport default [a, d, f];\n',
      'import { a } from "a";\nimport { d } from "d";\n// Icons\nimport { f } from "f";\n// import { g } from "g";\n\nexport default [a, d, f];\n',
    ],
    ["state.js", 'import { useState } from "react";\nconst [a, setA] = useState(0);\nexport default setA;\n'],
    ["api/route.ts", "export function GET(request) { return 1; }\n", "export function GET() { return 1; }\n"],
    ["script.js", "function calledFromPage() {}\n"],
    ["crlf.js", "\uFEFFconst a = 1;\r\n\r\nexport default 2;\r\n", "\uFEFFexport default 2;\r\n"],
    ["asi.js", "export const a = 1\nconst b = 2\n;[a].sort()\n", "export const a = 1\n;[a].sort()\n"],
    [
      "query.ts",
      "export function f(a: string[]) {\n  const n = a.filter((s) => s.trim() === '').length;\n  const m = a.map((s) => a.push(s));\n  return a;\n}\n",
      "export function f(a: string[]) {\n  const m = a.map((s) => a.push(s));\n  return a;\n}\n",
    ],
    [
      "private.ts",
      "export class A {\n  private twice(b: 2, a: 1) { return b; }\n  open(a: 1) { return this.twice(2, a) + a; }\n}\n",
      "export class A {\n  private twice(b: 2) { return b; }\n  open(a: 1) { return this.twice(2) + a; }\n}\n",
    ],
    ["types.ts", "interface A { b: B }\ntype B = 1;\nexport default 1;\n", "export default 1;\n"],
    ...inFunction("js", "x, g", [
      ["const a = send(x), b = 1;\nreturn g;", "send(x);\nreturn g;"],
      ["const a = x.getName();\nreturn g;"],
      ["const a = x.indexOf(g);\nreturn g;"],
      ["const a = this.offsetWidth;\nreturn g(x);"],
      ["function h(a) { return 1; }\nreturn h(x) + g;", "function h(_a) { return 1; }\nreturn h(x) + g;"],
      ["const a = x.name;\nreturn g;"],
      ["let a = 0;\ng(x);\na = 1;", "g(x);"],
      ["const { a, b } = x;\nreturn g(b);", "const { b } = x;\nreturn g(b);"],
      ["const { counted, b } = x;\nreturn g(b);"],
      ["const { a, ...rest } = x;\nreturn g(rest);", "const { a: _a, ...rest } = x;\nreturn g(rest);"],
      ["const [a, b] = x;\nreturn g(b);", "const [, b] = x;\nreturn g(b);"],
      ["const [a, b] = x;\nreturn g(a);"],
      ["try { g(x); } catch (error) { g(); }", "try { g(x); } catch { g(); }"],
      ["return useSave({ onDone: (a) => g(x) });", "return useSave({ onDone: () => g(x) });"],
      ["return x.map((a, index) => g(a));", "return x.map((a) => g(a));"],
      [
        "x.use((error, request, response, next) => g(error, request, response));",
        "x.use((error, request, response, _next) => g(error, request, response));",
      ],
      [
        "function h(a, b) { return a; }\nreturn h(x, g) + g;",
        "function h(a) { return a; }\nreturn h(x) + g;",
      ],
    ]),
  ];
  const { actual, expected } = await fixCases(cases, {
    "eslint.config.mjs": typeScriptConfig({
      "@typescript-eslint/no-unused-vars": [
        "warn",
        { argsIgnorePattern: "^_", varsIgnorePattern: "^(_|[A-Z]{2})" },
      ],
    }),
    "tsconfig.json": tsconfig({ noImplicitAny: false }),
    "pure.js":
      "export const a = 1;\nexport const b = 2;\nexport const o = { get counted() { return 1; } };\n",
    "loud.js": "console.log('runs');\nexport const c = 1;\nexport default c;\n",
    "base.js": 'import "./child.js";\nexport class Base {}\n',
    "child.js": 'import { Base } from "./base.js";\nexport class Child extends Base {}\n',
    "own-hooks.js": `import { useContext } from "react";
export function useUser() { const user = useContext(User); if (!user) throw new Error("No provider."); return user; }
export function usePoll() { start(); return useContext(User); }\n`,
    "Quiet.vue": "<script>export default {};</script><style scoped>p { color: red }</style>",
    "Styled.vue": "<script>export default {};</script><style>p { color: red }</style>",
    "via.js": 'import "./loud.js";\n',
  });
  expect(actual).toEqual(expected);
});

test("an edit that is refused after the others have passed without it stays out", async () => {
  const code = (props) =>
    `import { useState } from "react";\nexport function List({ ${props} }) {\n  const [all, setAll] = useState([]);\n  const count = () => all.length;\n  return <a onClick={() => setAll(on)} />;\n}\n`;
  const { actual, expected } = await fixCases([["list.jsx", code("user, on"), code("on")]], {
    "eslint.config.mjs": typeScriptConfig(on("no-unused-vars")),
  });
  expect(actual).toEqual(expected);
});
