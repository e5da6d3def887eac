import { describe, expect, test } from "vitest";
import { memoryProblems, memorySchemaProblems } from "./memory.ts";

const nest = (depth, wrap, core) => (depth === 1 ? core : wrap(nest(depth - 1, wrap, core)));

describe("a memory schema", () => {
  test("may use every supported keyword", () => {
    const list = {
      type: "array",
      minItems: 0,
      maxItems: 2,
      items: { type: "string", minLength: 1, maxLength: 3, enum: ["a"] },
    };
    const count = { type: "integer", minimum: 0, maximum: 3, description: "How many." };
    expect(
      memorySchemaProblems({
        type: "object",
        required: ["list"],
        additionalProperties: false,
        properties: { list, count },
      }),
    ).toEqual([]);
  });

  test.each([
    [{ type: "object", $ref: "#" }, "schema.$ref is not supported"],
    [{ type: "string", pattern: "a+" }, "schema.pattern is not supported"],
    [{ type: "object", anyOf: [] }, "schema.anyOf is not supported"],
    [{ type: ["string", "null"] }, "schema.type has a value"],
    [{ type: "object", additionalProperties: { type: "string" } }, "schema.additionalProperties has a value"],
    [{ type: "object", enum: [{}] }, "schema.enum has a value"],
    [{ type: "object", properties: { a: {} } }, "schema.properties.a must declare one type"],
    [{ type: "string", description: "x".repeat(16_384) }, "larger than 16384 bytes"],
  ])("refuses case %#", (schema, problem) => {
    expect(memorySchemaProblems(schema)).toEqual([expect.stringContaining(problem)]);
  });

  test("nests 16 levels and no more", () => {
    const schema = (depth) => nest(depth, (items) => ({ type: "array", items }), { type: "string" });
    expect(memorySchemaProblems(schema(16))).toEqual([]);
    expect(memorySchemaProblems(schema(17))).toEqual([expect.stringContaining("deeper than 16")]);
  });
});

describe("a memory snapshot", () => {
  const problems = (memory, maxBytes = 262_144, schema = { type: "object" }) =>
    memoryProblems(
      { name: "remember", path: "m.json", branchPrefix: "memory", maxBytes, schema },
      memory,
      "W",
    ).join();

  test("must be of the Claim's own Work", () => {
    expect(problems({ work_id: "W" })).toBe("");
    expect(problems({ work_id: "other" })).toContain("must be this Claim's own");
  });

  test("must fit its schema", () => {
    expect(problems({}, 100, { type: "object", required: ["strategy"] })).toBe(
      'memory: "strategy" is required',
    );
  });

  test("counts bytes, and the final newline", () => {
    expect(problems({ a: "é" }, 11)).toBe("");
    expect(problems({ a: "é" }, 10)).toContain("takes 11 bytes");
  });

  test("nests 32 levels and holds 16,384 members an array", () => {
    expect(problems(nest(32, (a) => ({ a }), {}))).toBe("");
    expect(problems(nest(33, (a) => ({ a }), {}))).toContain("deeper than 32");
    expect(problems({ a: Array(16_384).fill(0) })).toBe("");
    expect(problems({ a: Array(16_385).fill(0) })).toContain("more than 16384");
  });

  test.each([0.5, 2 ** 53, -0])("refuses the number %d", (a) => {
    expect(problems({ a })).toContain("safe integer");
  });
});
