import { Type } from "@sinclair/typebox";
import { WorkNode } from "../../plans/assignment.ts";
import { outputSchemas, remarkTypes } from "../../plans/intents.ts";
import { closed } from "../../plans/schema.ts";
import { isSameWork } from "../queue/admission.ts";
import { descriptions } from "./output-schemas.ts";
import type { Call, DispatcherSession, Journal } from "./session.ts";
import { checkArguments, refuse, staged, tool, type Tool } from "../../workers/tool.ts";

const SUBMIT = "work_queue_submit";
const DISPATCH = "work_queue_dispatch_next";

const count = Type.Integer({ minimum: 1, maximum: 256 });
const submitSchema = closed({ nodes: Type.Array(WorkNode, { minItems: 1, maxItems: 256 }) });
const dispatchSchema = closed({ pool: Type.String(), max_claims: count, max_dispatches: count });

export interface Requests {
  nodes: WorkNode[];
  grant?: { maxClaims: number; maxDispatches: number };
}

/** What an agent dispatcher's calls ask for. It throws on any that asks for too much. */
export function requestsOf(session: DispatcherSession, calls: readonly Call[]): Requests {
  const { pool, maxDispatches } = session.dispatcher;
  const argumentsOf = (name: string): unknown[] =>
    calls.filter((call) => call.tool === name).map(({ args }) => args);
  const nodes = argumentsOf(SUBMIT).flatMap((args) =>
    checkArguments(submitSchema, args).nodes.map((node) => permitted(session, node)),
  );

  const [request, second] = argumentsOf(DISPATCH).map((args) => checkArguments(dispatchSchema, args));
  if (second) refuse("A run may ask once", `Do not call ${DISPATCH} again.`);
  if (request && request.pool !== pool)
    refuse(`This dispatcher serves only the pool "${pool}"`, "Name that pool.");
  return {
    nodes,
    grant: request && {
      maxClaims: request.max_claims,
      maxDispatches: Math.min(request.max_dispatches, maxDispatches),
    },
  };
}

/** A node of the trusted plan, or a plain task for one of this dispatcher's workers. It never sets its own scope. */
function permitted({ plan, dispatcher }: DispatcherSession, node: WorkNode): WorkNode {
  if (plan.some((planned) => isSameWork(planned, node))) return node;
  const remedy =
    "Submit the plan's nodes unchanged. A node of your own has its own graph_id, and only `plan` in its payload.";
  if (!dispatcher.workers.some(({ profile }) => profile === node.worker_profile))
    refuse(`${node.worker_profile} is not a worker of ${dispatcher.name}`, remedy);
  const { graph_id, payload, pool = dispatcher.pool, fairness_key = "" } = node;
  const isPlain =
    Object.keys(payload).every((key) => key === "plan") && pool === dispatcher.pool && fairness_key === "";
  if (!isPlain || graph_id.startsWith("eslint-factory-"))
    refuse(`Node "${node.node_key}" sets what only trusted code may set`, remedy);
  return { ...node, pool };
}

export function dispatcherTools(session: DispatcherSession, journal: Journal, isQueue: boolean): Tool[] {
  const stage = (name: string) => (args: Record<string, unknown>) => {
    const call = { tool: name, args };
    requestsOf(session, [...journal.calls(), call]);
    journal.add(call);
    return staged();
  };
  if (!isQueue)
    return remarkTypes.map((type) => tool(type, descriptions[type], outputSchemas[type], stage(type)));
  return [
    tool(SUBMIT, "Stages nodes for admission.", submitSchema, stage(SUBMIT)),
    tool(
      DISPATCH,
      "Stages a request for the scheduler's next fair share of Work.",
      dispatchSchema,
      stage(DISPATCH),
    ),
  ];
}
