import fc from "fast-check";
import { expect, test } from "vitest";
import { Constants, Match } from "../rule/match.ts";
import * as helpers from "../rule/helpers.ts";
import { parseFile } from "./parse.ts";
import { flatten, parseTerm, print, term } from "./term.ts";

const { anyTerm } = fc.letrec((tie) => {
  const node = (kind, texts, count) =>
    fc
      .tuple(fc.constantFrom(...texts), fc.array(tie("anyTerm"), { minLength: count, maxLength: count }))
      .map(([text, parts]) => term(kind, text, parts));
  return {
    anyTerm: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(
        term("hole", "$x"),
        term("hole", "$y"),
        term("name", "a"),
        term("literal", "1"),
        term("literal", '"`${\\"\\\\"'),
      ),
      node("member", ["b", "c"], 1),
      node("index", [""], 2).filter(({ parts }) => parts[1].kind !== "literal"),
      node("call", [""], 2),
      node("unary", ["!", "-", "typeof", "await"], 1),
      node("binary", ["&&", "||", "??", "===", "+", "-", "**"], 2),
      node("conditional", [""], 3),
      node("array", [""], 2),
    ),
  };
});
const terms = anyTerm.filter((one) => flatten(one).length < 20);

test("a printed pattern parses back to itself", () => {
  fc.assert(
    fc.property(terms, (one) => void expect(parseTerm(print(one))).toEqual(one)),
    { seed: 1, numRuns: 300 },
  );
});

test("generated matching accepts any filling of a pattern's holes, and no other pattern's code", () => {
  const matches = (pattern, code) => {
    const options = {
      limits: {},
      origins: {},
      reused: [],
      constants: new Constants(),
      miss: "return false;",
      isTypeKnown: false,
    };
    const body = `${new Match(pattern, options).lines.join("\n")}\nreturn true;`;
    const file = parseFile("a.mjs", `(${code})`)!;
    const [{ expression }] = file.nodes("ExpressionStatement");
    return new Function(...Object.keys(helpers), "node", "context", body)(
      ...Object.values(helpers),
      expression,
      file.context,
    );
  };
  const hasHoles = (one) => flatten(one).some(({ kind }) => kind === "hole");
  fc.assert(
    fc.property(terms, terms, (one, other) => {
      expect(
        matches(
          one,
          print(one, ({ text }) => `(p, ${text})`),
        ),
      ).toBe(true);
      if (!hasHoles(one)) expect(matches(one, print(other))).toBe(print(one) === print(other));
    }),
    { seed: 1, numRuns: 300 },
  );
});
