import { randomUUID } from "node:crypto";
import type { Static, TObject } from "@sinclair/typebox";
import { FactoryError } from "../plans/errors.ts";
import { schemaProblems } from "../plans/schema.ts";

export interface Tool {
  name: string;
  description: string;
  inputSchema: TObject;
  /** Throws a FactoryError to refuse. */
  call(args: Record<string, unknown>): Promise<object> | object;
}

export const GIVE_UP = "Give this one up with report_incomplete.";
export const UNDO = "Undo that in your working folder and call again.";

/** Every refusal says how to correct the call. */
export function refuse(problem: string, remedy: string): never {
  throw new FactoryError("agent_refused", problem.replace(/[^.!?`]$/, "$&."), remedy);
}

export function checkArguments<Schema extends TObject>(schema: Schema, args: unknown): Static<Schema> {
  const problems = schemaProblems(schema, args);
  if (problems.length > 0) refuse(problems.join("; "), "Correct these arguments and call again.");
  return args as Static<Schema>;
}

export function tool<Schema extends TObject>(
  name: string,
  description: string,
  inputSchema: Schema,
  call: (args: Static<Schema>) => Promise<object> | object,
): Tool {
  return { name, description, inputSchema, call: (args) => call(checkArguments(inputSchema, args)) };
}

export const staged = (): object => ({ intent_id: `intent:${randomUUID()}`, status: "staged" });
