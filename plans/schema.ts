import {
  Type,
  type Static,
  type TObject,
  type TProperties,
  type TSchema,
  type TUnsafe,
} from "@sinclair/typebox";
import { Ajv, type ErrorObject } from "ajv";

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** An object schema that refuses unknown keys. */
export function closed<Properties extends TProperties>(
  properties: Properties,
  options: object = {},
): TObject<Properties> {
  return Type.Object(properties, { additionalProperties: false, ...options });
}

/** One of some strings, as a plain `enum`, which gives better messages than a union. */
export function oneOf<const Value extends string>(
  values: readonly Value[],
  options: object = {},
): TUnsafe<Value> {
  return Type.Unsafe<Value>({ type: "string", enum: values, ...options });
}

let ajv: Ajv | undefined;

/** Every way in which `value` breaks `schema`, one sentence each. Ajv compiles a schema on first use. */
export function schemaProblems(schema: object, value: unknown): string[] {
  ajv ??= new Ajv({
    allErrors: true,
    verbose: true,
    strict: false,
    meta: false,
    validateSchema: false,
    code: { optimize: false },
  });
  const validate = ajv.compile(schema);
  return validate(value) ? [] : [...new Set((validate.errors ?? []).map(describeProblem))];
}

export function matches<Schema extends TSchema>(schema: Schema, value: unknown): value is Static<Schema> {
  return schemaProblems(schema, value).length === 0;
}

function describeProblem({ instancePath, keyword, params, message, parentSchema }: ErrorObject): string {
  const keys = instancePath
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  const place = (...more: string[]): string =>
    keys.length + more.length ? `"${[...keys, ...more].join(".")}"` : "the value";
  switch (keyword) {
    case "additionalProperties": {
      const known = Object.keys(parentSchema?.properties ?? {});
      return `${place(params.additionalProperty)} is not a known key${known.length ? `; use one of ${known.join(", ")}` : ""}`;
    }
    case "required":
      return `${place(params.missingProperty)} is required`;
    case "enum":
      return `${place()} must be one of ${params.allowedValues.join(", ")}`;
    case "const":
      return `${place()} must be ${JSON.stringify(params.allowedValue)}`;
    default:
      return `${place()} ${message}`;
  }
}
