import type { MemoryDeclaration } from "./declaration.ts";
import { schemaProblems } from "./schema.ts";

export const memoryLimits = {
  bytes: 262_144,
  depth: 32,
  arrayMembers: 16_384,
  schemaBytes: 16_384,
  schemaDepth: 16,
};

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) >= 0;
const isScalar = (value: unknown): boolean => value === null || typeof value !== "object";
const types = ["object", "array", "string", "integer", "number", "boolean", "null"];

/** The whole schema language. It has no references, patterns or combinators, so checking is always cheap. */
const keywords = new Map<string, (value: unknown) => boolean>([
  ["type", (value) => types.includes(value as string)],
  ["description", (value) => typeof value === "string"],
  ["properties", isObject],
  ["required", (value) => Array.isArray(value) && value.every((name) => typeof name === "string")],
  ["additionalProperties", (value) => typeof value === "boolean"],
  ["items", isObject],
  ["enum", (value) => Array.isArray(value) && value.length > 0 && value.every(isScalar)],
  ["minimum", Number.isSafeInteger],
  ["maximum", Number.isSafeInteger],
  ["minLength", isCount],
  ["maxLength", isCount],
  ["minItems", isCount],
  ["maxItems", isCount],
]);

export function memorySchemaProblems(schema: unknown): string[] {
  const problems = [...subschemaProblems(schema, "schema", 1)];
  if (problems.length === 0 && Buffer.byteLength(JSON.stringify(schema)) > memoryLimits.schemaBytes) {
    return [`schema is larger than ${memoryLimits.schemaBytes} bytes`];
  }
  return problems;
}

function* subschemaProblems(schema: unknown, place: string, depth: number): Generator<string> {
  if (depth > memoryLimits.schemaDepth)
    return yield `${place} is nested deeper than ${memoryLimits.schemaDepth} levels`;
  if (!isObject(schema) || !("type" in schema)) return yield `${place} must declare one type`;

  for (const [keyword, value] of Object.entries(schema)) {
    const accepts = keywords.get(keyword);
    if (!accepts) yield `${place}.${keyword} is not supported; use ${[...keywords.keys()].join(", ")}`;
    else if (!accepts(value)) yield `${place}.${keyword} has a value that is not supported`;
  }
  for (const [name, property] of Object.entries(isObject(schema.properties) ? schema.properties : {})) {
    yield* subschemaProblems(property, `${place}.properties.${name}`, depth + 1);
  }
  if (isObject(schema.items)) yield* subschemaProblems(schema.items, `${place}.items`, depth + 1);
}

/** Why `memory` cannot be the snapshot of the Claim on `workId`. */
export function memoryProblems(declaration: MemoryDeclaration, memory: unknown, workId: string): string[] {
  if (!isObject(memory)) return ["memory must be an object"];
  const misfit = dataProblem(memory, 1);
  if (misfit) return [`memory ${misfit}`];

  // Key order does not change the size, and the stored file ends in a newline.
  const bytes = Buffer.byteLength(JSON.stringify(memory)) + 1;
  if (bytes > declaration.maxBytes)
    return [`memory takes ${bytes} bytes, and ${declaration.maxBytes} are allowed`];

  const problems = schemaProblems(declaration.schema, memory).map((problem) => `memory: ${problem}`);
  if ("work_id" in memory && memory.work_id !== workId)
    problems.push(`memory: "work_id" must be this Claim's own, ${workId}`);
  return problems;
}

function dataProblem(value: unknown, depth: number): string | undefined {
  if (typeof value === "number" && (!Number.isSafeInteger(value) || Object.is(value, -0))) {
    return `holds ${value}; write anything but a safe integer as a string`;
  }
  if (typeof value === "string" && !value.isWellFormed()) return "holds half of a surrogate pair";
  if (typeof value !== "object" || value === null) return undefined;
  if (depth > memoryLimits.depth) return `is nested deeper than ${memoryLimits.depth} levels`;
  if (Array.isArray(value) && value.length > memoryLimits.arrayMembers) {
    return `has an array of more than ${memoryLimits.arrayMembers} members`;
  }
  for (const member of Array.isArray(value) ? value : Object.entries(value).flat()) {
    const problem = dataProblem(member, depth + 1);
    if (problem) return problem;
  }
  return undefined;
}
