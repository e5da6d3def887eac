import fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import { visit } from "unist-util-visit";
import { expect, test } from "vitest";
import { inert, unguarded } from "./inert.ts";

const shown = (text: string, options = {}) => inert(text, options).replaceAll("\u2063", "·");

test.each([
  ["Ask @octocat or @acme/team", "Ask @·octocat or @·acme/team"],
  ["_@octocat_ \\@octocat", "_@·octocat_ \\@·octocat"],
  ["&#64;octocat &commat;x", "·&#64;·octocat ·&commat;·x"],
  ["Fixes #1, CLOSED: acme/app#2, resolve GH-3", "Fi·xes #1, CLO·SED: acme/app#2, reso·lve GH-3"],
  ["fix **[#1](https://example.com)**", "fi·x **[#1](https://example.com)**"],
  ["closes\nhttps://github.com/acme/app/issues/1", "clo·ses\nhttps://github.com/acme/app/issues/1"],
  ["<!-- eslint-factory:1 AAAA -->", "<·!-- eslint-factory:1 AAAA -->"],
  ["<details>`@octocat`</details>", "<details>`@·octocat`</details>"],
  ["| a | b |\n| - | - |\n| `x | @octocat` |", "| a | b |\n| - | - |\n| `x | @·octocat` |"],
  ["[@octocat](https://example.com/@scope)", "[@·octocat](https://example.com/@scope)"],
  ["\ufeff`a`@octocat", "\ufeff`a`@·octocat"],
  ["`a\n<!--\n--> @octocat`", "`a\n<·!--\n--> @octocat`"],
  ["[^1]\n\n[^1]: Note\n\n    @octocat", "[^1]\n\n[^1]: Note\n\n    @·octocat"],
  // Once the comment is broken, the fences pair up the other way.
  ["<!--\n```\n-->\n```\n@octocat\n```", "<·!--\n```\n-->\n```\n@·octocat\n```"],
])("makes %j inert", (text, expected) => expect(shown(text)).toBe(expected));

test.each([
  "`@typescript-eslint/no-shadow` and `fixes #1`",
  "```js\n// @ts-ignore <!-- fixes #1\n```",
  "    @indented",
  "See #12 and https://www.npmjs.com/package/@scope/name",
  "This fixes 12 warnings in eslint@9; write to a@example.com",
])("leaves %j alone", (text) => expect(inert(text)).toBe(text));

test("can also stop references from linking, and keeps links to files", () => {
  const file = "https://github.com/acme/app/blob/1234567/a.js#L1";
  expect(shown(`#1 acme/app#2 GH-3 acme/app@1234567 \`#4\` [a.js](${file})`, { unlink: true })).toBe(
    `#·1 acme/app#·2 GH-·3 acme/app@·1234567 \`#4\` [a.js](${file})`,
  );
  expect(
    shown("https://github.com/acme/app/pull/1 [x](https://github.com/acme/app/issues/2)", { unlink: true }),
  ).toBe("https·://github.com/acme/app/pull/1 [x](https·://github.com/acme/app/issues/2)");
});

test("spares no code in a commit message", () => {
  expect(shown("`fixes #1`", { plain: true })).toBe("`fi·xes #1`");
});

const pieces = [
  "@",
  "octocat",
  "fixes",
  " ",
  "#1",
  "`",
  "```",
  "\n",
  "\n\n",
  "<!--",
  "-->",
  "<b>",
  "|",
  "| - |",
  "\\",
  "&#64;",
  "&#102;",
  "ixes",
  "\u2063",
  "> ",
  "    ",
  "[",
  "](x)",
  "*",
];
const markdown = fc
  .array(fc.constantFrom(...pieces), { maxLength: 24, size: "max" })
  .map((parts) => parts.join(""));

test("leaves nothing active outside code, and can be undone", () => {
  fc.assert(
    fc.property(markdown, fc.boolean(), (text, unlink) => {
      const result = inert(text, { unlink });
      expect(unguarded(result)).toBe(text);
      visit(fromMarkdown(result, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }), (node) => {
        if (node.type === "text" || node.type === "html")
          expect(node.value).not.toMatch(/(^|\W)@\w|\bfixes\s+#\d/);
        if (node.type === "html") expect(node.value).not.toContain("<!--");
      });
    }),
    { seed: 1, numRuns: 150, examples: [["@\u2063&#64;", false]] },
  );
});
