import { expect, test } from "vitest";
import { fixCases, typeScriptConfig } from "../../../testing/fix-cases.ts";

const entities = `{ rules: { "no-unescaped-entities": { create: (context) => ({ JSXText(node) {
  for (const { index } of node.raw.matchAll(/['"]/g))
    context.report({ loc: context.sourceCode.getLocFromIndex(node.range[0] + index), message: "Escape it." });
} }) } } }`;

test("names, entities, bare conditions and needless disable comments are written as a reviewer would", async () => {
  const rules = {
    curly: "warn",
    "no-shadow": "warn",
    "object-property-newline": "warn",
    "no-undef": "warn",
    camelcase: ["warn", { properties: "never" }],
    "no-unused-expressions": "warn",
    "react/no-unescaped-entities": "warn",
  };
  const { actual, expected } = await fixCases(
    [
      [
        "local.js",
        "export function f({ user_id }) {\n  const full_name = g(user_id);\n  return { full_name };\n}\n",
        "export function f({ user_id: userId }) {\n  const fullName = g(userId);\n  return { full_name: fullName };\n}\n",
      ],
      ["exported.js", "export const full_name = g();\n"],
      ["taken.js", "export function f(userId) {\n  const user_id = g();\n  return user_id + userId;\n}\n"],
      [
        "entities.jsx",
        `export default <p>It's "so"</p>;\n`,
        "export default <p>It&apos;s &quot;so&quot;</p>;\n",
      ],
      [
        "and.js",
        "export function f(a) {\n\ta && g()\n\ta ? g() : h()\n}\n",
        "export function f(a) {\n\tif (a) {\n\t\tg()\n\t}\n\tif (a) {\n\t\tg()\n\t} else {\n\t\th()\n\t}\n}\n",
      ],
      [
        "curly.js",
        "export function f(a) {\n    if (a) return 1; // Why.\n    else if (g()) return 2;\n    else\n        return 3;\n}\n",
        "export function f(a) {\n    if (a) {\n        return 1; // Why.\n    } else if (g()) {\n        return 2;\n    } else {\n        return 3;\n    }\n}\n",
      ],
      [
        "shadow.js",
        "export function f(user, count, error) {\n  setCount((count) => count + 1);\n  g().find((user) => user.id).catch((error) => g({ error }));\n  return (user) => user;\n}\n",
        "export function f(user, count, error) {\n  setCount((prevCount) => prevCount + 1);\n  g().find((item) => item.id).catch((err) => g({ error: err }));\n  return (user) => user;\n}\n",
      ],
      [
        "lines.js",
        "if (a) { \n\tg({ a: 1, b: 2 });\n}\n",
        "if (a) { \n\tg({\n\t\ta: 1,\n\t\tb: 2\n\t});\n}\n",
      ],
      ["cr.js", "f();\r// eslint-disable-next-line camelcase\rif (a) g();\r", "f();\rif (a) {\r  g();\r}\r"],
      ["slip.js", "export function f(a) {\n  a && a.stop;\n}\n"],
      [
        "stale.js",
        "f();\n  // eslint-disable-next-line camelcase\ng(); // eslint-disable-line camelcase\n",
        "f();\ng();\n",
      ],
      ["decided.js", "// eslint-disable-next-line camelcase -- The server names it.\ng();\n"],
      [
        "hidden.js",
        "\uFEFF// eslint-disable-next-line no-unused-expressions, no-undef\r\na && Date();\r\n",
        "\uFEFF// eslint-disable-next-line no-undef\r\nif (a) {\r\n  Date();\r\n}\r\n",
      ],
      [
        "stretch.js",
        "f();\n/* eslint-disable curly */\nif (a) g();\n/* eslint-enable curly */\n",
        "f();\nif (a) {\n  g();\n}\n",
      ],
      ["partly.js", "/* eslint-disable no-unused-expressions */\na && g();\na && a.stop;\n"],
      ["reason.js", "if (a) g(); // eslint-disable-line curly -- It reads better.\n"],
      ["explained.js", "// It reads better.\n// eslint-disable-next-line curly\nif (a) g();\n"],
      ["blanket.js", "/* eslint-disable */\nif (a) g();\n"],
    ],
    { "eslint.config.mjs": typeScriptConfig(rules).replace("plugins: {", `plugins: { react: ${entities},`) },
  );
  expect(actual).toEqual(expected);
});
