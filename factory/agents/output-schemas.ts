import { Type, type TObject, type TProperties } from "@sinclair/typebox";
import { type WorkerDeclaration } from "../../plans/declaration.ts";
import { builtInProfiles } from "../../workers/registry.ts";
import { outputSchemas, remarkTypes, type OutputType } from "../../plans/intents.ts";
import { closed, oneOf } from "../../plans/schema.ts";

export const FINISH = "work_queue_claim_finish";
export const ACCEPT = "accept_proposal";

const claim_handle = Type.Optional(
  Type.String({
    description: "The member's original handle, such as h1. Required unless the assignment has one member.",
  }),
);

export const finishSchema = closed({
  claim_handle,
  outcome: Type.Optional(oneOf(["completed", "cancelled"])),
});

export const descriptions: Record<OutputType, string> = {
  create_issue: "Proposes an issue.",
  update_issue: "Proposes a change to one of this worker's issues.",
  close_issue: "Proposes closing one of this worker's issues, or an obsolete pull request.",
  create_discussion: "Proposes a discussion.",
  create_pull_request: "Proposes the present changes of your working folder as a draft pull request.",
  assign_to_agent: "Proposes handing one of this worker's issues to a coding agent.",
  noop: "Says that there is nothing to do.",
  report_incomplete: "Says what you gave up on. It also withdraws the calls that were refused so far.",
  missing_tool: "Says which tool you lacked.",
  missing_data: "Says which data you lacked.",
};

export interface OutputTool {
  name: string;
  description: string;
  schema: TObject;
}

/** A worker's write tools, from its declaration. What trusted code fills in is not the agent's to give. */
export function outputToolsOf(
  { profile, outputs, memory }: WorkerDeclaration,
  hasProposals: boolean,
  issueArguments?: TProperties,
): OutputTool[] {
  const tools: OutputTool[] = [];
  function add(name: string, description: string, properties: TProperties): void {
    tools.push({ name, description, schema: closed({ ...properties, claim_handle }) });
  }
  // A built-in engine finds its items by key, so an agent's key could pass one off as the engine's.
  const trusted = ["data", "base_commit", "patch", ...(builtInProfiles.includes(profile) ? ["key"] : [])];
  for (const type of new Set([...Object.keys(outputs), ...remarkTypes] as OutputType[])) {
    const own = Object.entries(outputSchemas[type].properties).filter(([field]) => !trusted.includes(field));
    const extra = type === "create_issue" ? issueArguments : {};
    add(type, descriptions[type], { ...Object.fromEntries(own), ...extra });
  }
  if (memory)
    add(memory.name, "Saves this Claim's one memory snapshot.", { memory: Type.Unsafe(memory.schema) });
  const number = Type.Integer({ minimum: 1 });
  if (hasProposals) add(ACCEPT, "Stages one of the built-in engine's proposals as it stands.", { number });
  return tools;
}
