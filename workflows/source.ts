import type { Static, TSchema } from "@sinclair/typebox";
import { ASSIGNMENT_INPUT } from "../factory/hosts/github/names.ts";
import type { MemoryDeclaration, OutputDeclaration, WorkerDeclaration } from "../plans/declaration.ts";
import { memoryLimits } from "../plans/memory.ts";
import { schemaProblems } from "../plans/schema.ts";
import { parseFrontmatter, type Frontmatter } from "./frontmatter.ts";
import {
  dispatcherProblems,
  durationInHours,
  isSafeName,
  SAFE_NAME_RULE,
  workerProblems,
} from "./source-checks.ts";
import { DispatcherFrontmatter, WorkerFrontmatter, type Memory } from "./source-schema.ts";

export const workflowsFolder = ".github/workflows";

export const sourcePath = (name: string): string => `${workflowsFolder}/${name}.md`;

interface SourceOf<Kind, Data> extends Omit<Frontmatter, "data"> {
  kind: Kind;
  name: string;
  frontmatter: Data;
}
export type WorkerSource = SourceOf<"worker", WorkerFrontmatter>;
export type DispatcherSource = SourceOf<"dispatcher", DispatcherFrontmatter>;
export type Source = WorkerSource | DispatcherSource;

/** Frontmatter that has not been checked yet. Optional chaining makes any value safe to probe. */
type Unchecked = {
  on?: { workflow_dispatch?: { inputs?: Record<string, unknown> } };
  tools?: { "work-queue"?: Record<string, unknown> };
} | null;

/** Undefined if the source does not use the queue. Throws with the line of every problem. */
export function parseSource(name: string, text: string): Source | undefined {
  const { data, ...rest } = parseFrontmatter(sourcePath(name), text);
  const unchecked = data as Unchecked;
  const queue = unchecked?.tools?.["work-queue"];
  if (queue === undefined) return undefined;
  if (!isSafeName(name)) throw rest.refusal([`the file's name, less .md, must be ${SAFE_NAME_RULE}`]);
  if (unchecked?.on?.workflow_dispatch?.inputs?.[ASSIGNMENT_INPUT] !== undefined) {
    throw rest.refusal([
      `"on.workflow_dispatch.inputs.${ASSIGNMENT_INPUT}" is reserved; remove it, and the compiler adds it`,
    ]);
  }

  function checked<Schema extends TSchema>(
    schema: Schema,
    furtherProblems: (frontmatter: Static<Schema>) => Iterable<string>,
  ): Static<Schema> {
    const misshapen = schemaProblems(schema, data);
    const problems = misshapen.length > 0 ? misshapen : [...furtherProblems(data)];
    if (problems.length > 0) throw rest.refusal(problems);
    return data;
  }

  return ["worker", "require-assignment", "memory"].some((key) => queue?.[key] !== undefined)
    ? { kind: "worker", name, frontmatter: checked(WorkerFrontmatter, workerProblems), ...rest }
    : { kind: "dispatcher", name, frontmatter: checked(DispatcherFrontmatter, dispatcherProblems), ...rest };
}

export function queueOptions({ frontmatter }: DispatcherSource): { pool: string; perDay?: number } {
  const queue = frontmatter.tools["work-queue"];
  const options = typeof queue === "object" ? queue : undefined;
  return { pool: options?.pool ?? "default", perDay: options?.["per-day"] };
}

export function workerNames({ frontmatter }: DispatcherSource): string[] {
  return frontmatter["safe-outputs"]["dispatch-workflow"].workflows;
}

export function declareWorker({ name, frontmatter, body }: WorkerSource, pool: string): WorkerDeclaration {
  const { memory } = frontmatter.tools["work-queue"];
  const outputs = Object.entries(frontmatter["safe-outputs"] ?? {});
  return {
    profile: name,
    pool,
    outputs: Object.fromEntries(
      outputs.map(([key, output]) => [key.replaceAll("-", "_"), declareOutput(output ?? {})]),
    ),
    memory: memory && declareMemory(memory),
    instructions: body,
  };
}

function declareOutput(
  output: Partial<OutputDeclaration> & { expires?: string | number },
): OutputDeclaration {
  const { max = 1, labels, category, expires = "" } = output;
  return { max, labels, category, expiresHours: durationInHours(expires) };
}

function declareMemory(memory: Memory): MemoryDeclaration {
  return {
    name: memory.name ?? "persist_work_queue_memory",
    path: memory.path,
    branchPrefix: memory["branch-prefix"],
    maxBytes: memory["max-bytes"] ?? memoryLimits.bytes,
    schema: memory.schema,
  };
}
