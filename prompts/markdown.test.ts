import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { codeBlock, codeCell, inlineCode, permalink, plainText, shellWord, shorten } from "./markdown.ts";

const awkward = fc.string({ unit: fc.constantFrom(..."`~'\"$\\ \n|a€") });

test("text cannot close its code block", () => {
  fc.assert(
    fc.property(awkward, (text) => {
      const [fence, ...rest] = codeBlock(text).split("\n");
      expect(rest.filter((line) => line.includes(fence))).toEqual([fence]);
    }),
    { seed: 1 },
  );
});

test("inline code keeps backticks and bars inside", () => {
  expect(inlineCode("`a`\nb")).toBe("`` `a` b ``");
  expect(codeCell("a || b")).toBe("`a \\|\\| b`");
});

test("prose holds no mention, reference or markup", () => {
  expect(plainText("fixes #1, @team <b>[x](http://a)")).toBe(
    "fixes #\u20601, @\u2060team \\<b\\>\\[x\\](http:\u2060//a)",
  );
});

test("a shell reads each word back unchanged", () => {
  const words = fc.sample(awkward, { seed: 1, numRuns: 50 });
  const printed = execFileSync("sh", ["-c", `printf '%s\\0' ${words.map(shellWord).join(" ")}`], {
    encoding: "utf8",
  });
  expect(printed.split("\0").slice(0, -1)).toEqual(words);
});

test("shortening never splits a character", () => {
  expect(shorten("a😀b😀", 3)).toBe("a…");
});

test("a permalink survives an awkward file name", () => {
  expect(permalink("https://h/o/r", "abc", "a b/(c)#.js", 3)).toBe(
    "https://h/o/r/blob/abc/a%20b/%28c%29%23.js#L3",
  );
});
