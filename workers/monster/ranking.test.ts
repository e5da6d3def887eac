import { expect, test } from "vitest";
import { createRepository } from "../../testing/repository.ts";
import { excerpter } from "./code-excerpt.ts";
import { byValue, placeWeigher, readChurn, weightiestFirst } from "./ranking.ts";

test("one likely bug comes before thousands of tidy-ups, and a file that changes before one that does not", async () => {
  const repository = createRepository({ "cold.js": "", "häufig.js": "" }, { installed: false });
  for (const text of ["1", "2"]) repository.commit("Edit", { "häufig.js": text });
  const churn = await readChurn(repository.root, "HEAD");
  expect([...churn]).toEqual([["häufig.js", 2]]);

  const rules = {
    "no-unused-vars": { type: "problem" },
    "own/leak": { type: "problem" },
    indent: { type: "layout" },
  };
  const ranking = { scan: { rules }, weightOf: placeWeigher(churn) };
  const group = (rule, count, file = "cold.js", severity = 2) => ({
    rule,
    owner: file,
    findings: Array(count).fill({ file, severity }),
  });
  const ranked = [
    group("react/jsx-key", 1, "häufig.js", 1),
    group("react/jsx-key", 1, "cold.js", 1),
    group("own/leak", 5),
    group("no-unused-vars", 3000),
    group("indent", 90_000),
    group("no-undef", 1, "dist/a.js"),
  ];
  expect(byValue(ranked.toReversed(), ranking)).toEqual(ranked);
  const files = ["häufig.js", "cold.js", "a.test.js"].map((file) => ({ file }));
  expect(weightiestFirst(files.toReversed(), ranking)).toEqual(files);
});

test.each(["\n", "\r\n"])(
  "an issue shows a finding's code, and a suggestion that does not only hide it (%j)",
  (end) => {
    const text = [
      "try {",
      "  use(() => {",
      "    a(b);",
      "  }, []);",
      "} catch {} c?.d",
      "x".repeat(900),
      "  const load = async () => {}; // @ts-ignore",
    ].join(end);
    const excerptOf = excerpter(`\uFEFF${text}`);
    const replacing = (old, edit) => ({
      range: [text.indexOf(old), text.indexOf(old) + old.length],
      text: edit,
    });
    expect(excerptOf({ line: 3, column: 7, suggested: replacing(", []", "") })).toEqual({
      excerpt: "  2 | use(() => {\n> 3 |   a(b);\n  4 | }, []);",
      diff: "  use(() => {\n    a(b);\n- }, []);\n+ });",
    });
    expect(excerptOf({ line: 3, column: 5, fix: replacing(`    a(b);${end}`, "") })).toEqual({
      diff: "  try {\n    use(() => {\n-     a(b);",
    });
    expect(
      excerptOf({ line: 5, column: 9, suggested: replacing("{}", "{ /* empty */ }") }).diff,
    ).toBeUndefined();
    const unused = { line: 3, column: 7, ruleId: "no-unused-vars", suggested: replacing("(b)", "()") };
    expect(excerptOf(unused).diff).toBeUndefined();
    expect(excerptOf({ line: 5, column: 12, suggested: replacing("c?.d", "c, c.d") }).diff).toBeUndefined();
    expect(
      excerptOf({
        line: 4,
        column: 6,
        ruleId: "react-hooks/exhaustive-deps",
        suggested: replacing("[]", "[b]"),
      }).diff,
    ).toBeUndefined();
    expect(excerptOf({ line: 3, column: 5, suggested: replacing("a(b);", "") }).diff).toBeUndefined();
    const asserted = { line: 5, column: 12, ruleId: "ts/no-non-null-assertion" };
    expect(excerptOf({ ...asserted, suggested: replacing("c?.d", "c?.d?.e") }).diff).toBeUndefined();
    const swapped = replacing("// @ts-ignore", "// @ts-expect-error");
    expect(excerptOf({ line: 7, column: 32, suggested: swapped }).diff).toBeUndefined();
    expect(excerptOf({ line: 6, column: 400 }).excerpt).toMatch(/> 6 \| …x{160}…$/m);
  },
);
