import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Ajv } from "ajv";
import jsonPatch from "fast-json-patch";
import mergePatch from "json-merge-patch";

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- a node of GitHub's OpenAPI description
type Node = Record<string, any>;

export const API_VERSION = "2026-03-10";

// The package's entry point would load every edition, some 400 MB.
const file = createRequire(import.meta.url).resolve("@octokit/openapi/generated/api.github.com.json");
const description: Node = JSON.parse(readFileSync(file, "utf8"));
const ajv = new Ajv({
  strict: false,
  validateFormats: false,
  validateSchema: false,
  inlineRefs: false,
  code: { optimize: false },
});
const components = new Map<string, Node>();

export interface Operation {
  method: "get" | "post" | "patch" | "put" | "delete";
  path: string;
  /** What is wrong with a request, by GitHub's published description. */
  checkRequest(query: URLSearchParams, body: unknown): string[];
  /** The body with every other required field filled in, and what is wrong with it. */
  complete(status: number, body: unknown): { body: unknown; problems: string[] };
}

export function operationNamed(id: string): Operation {
  for (const [path, methods] of Object.entries<Node>(description.paths)) {
    const method = Object.keys(methods).find((name) => methods[name].operationId === id);
    if (method) return { path, method: method as Operation["method"], ...checksOf(methods[method]) };
  }
  throw new Error(`GitHub has no operation ${id}.`);
}

function checksOf(published: Node): Pick<Operation, "checkRequest" | "complete"> {
  let operation: Node | undefined;
  const current = (): Node => (operation ??= prepare(published));
  return {
    checkRequest(query, body) {
      const parameters: Node[] = (current().parameters ?? []).map(follow);
      const queryProblems = [...query].flatMap(([name, value]) => {
        const schema = parameters.find((parameter) => parameter.name === name)?.schema;
        return schema
          ? problemsOf(schema, schema.type === "integer" ? Number(value) : value)
          : `unknown parameter ${name}`;
      });
      const schema = jsonSchemaOf(current().requestBody);
      if (!schema) return queryProblems;
      const unknown: string[] = [];
      fill(schema, body, unknown);
      return [...queryProblems, ...unknown, ...problemsOf(schema, body)];
    },

    complete(status, partial) {
      const response = current().responses[status];
      const problems = response ? [] : [`status ${status} is not described`];
      const schema = jsonSchemaOf(response);
      if (!schema) return { body: partial, problems };
      const body = fill(schema, JSON.parse(JSON.stringify(partial)), problems);
      return { body, problems: [...problems, ...problemsOf(schema, body)] };
    },
  };
}

const jsonSchemaOf = (holder: Node | undefined): Node | undefined =>
  holder && follow(holder).content?.["application/json"]?.schema;

function problemsOf(schema: Node, value: unknown): string[] {
  const validate = ajv.compile(schema);
  return validate(value) ? [] : [ajv.errorsText(validate.errors)];
}

/** A copy as of API_VERSION that Ajv can read. Only what an operation reaches is ever prepared. */
function prepare(published: Node): Node {
  const { "x-github-breaking-changes": changes = [], examples, example, ...rest } = published;
  let node = structuredClone(rest);
  for (const { patch } of changes.filter((change: Node) => change.version <= API_VERSION)) {
    node = Array.isArray(patch)
      ? jsonPatch.applyPatch(node, patch).newDocument
      : mergePatch.apply(node, patch);
  }
  const convert = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(convert);
    return value && typeof value === "object" ? prepare(value) : value;
  };
  node = Object.fromEntries(Object.entries(node).map(([key, value]) => [key, convert(value)]));
  if (typeof node.$ref === "string") return { $ref: register(node.$ref) };
  if (node.nullable && node.enum) node.enum.push(null);
  const { nullable, ...typeless } = node;
  if (nullable === undefined || node.type) return node;
  return nullable ? { anyOf: [typeless, { type: "null" }] } : typeless;
}

function register(pointer: string): string {
  const [, , section = "", name = ""] = pointer.split("/");
  const id = `${section}.${name}`;
  if (!components.has(id)) {
    const component = {};
    components.set(id, component);
    Object.assign(component, prepare(description.components[section][name]));
    if (section === "schemas") ajv.addSchema(component, id);
  }
  return id;
}

const follow = (node: Node): Node => components.get(node.$ref) ?? node;

const placeholders: Node = { string: "", integer: 0, number: 0, boolean: false, array: [], object: {} };

/** Adds the required fields that no test cares about, and notes the fields that GitHub does not have. */
function fill(reference: Node, given: unknown, unknown: string[]): unknown {
  const schema = follow(reference);
  const alternatives: Node[] | undefined = schema.allOf ?? schema.oneOf ?? schema.anyOf;
  if (alternatives && !schema.properties) {
    const fitting = alternatives.find((option) => problemsOf(option, fill(option, given, [])).length === 0);
    return fitting ? fill(fitting, given, unknown) : given;
  }
  const value =
    given !== undefined ? given : schema.nullable ? null : (schema.enum?.[0] ?? placeholders[schema.type]);
  if (Array.isArray(value)) return value.map((entry) => fill(schema.items ?? {}, entry, unknown));
  if (!value || typeof value !== "object" || !schema.properties) return value;

  const names = [...new Set<string>([...Object.keys(value), ...(schema.required ?? [])])];
  unknown.push(
    ...Object.keys(value).flatMap((name) => (name in schema.properties ? [] : `unknown field ${name}`)),
  );
  return Object.fromEntries(
    names.map((name) => [name, fill(schema.properties[name] ?? {}, value[name], unknown)]),
  );
}
