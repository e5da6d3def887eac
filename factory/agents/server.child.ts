import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import {
  CallToolRequestSchema,
  ListToolsRequestSchema,
  type CallToolResult,
} from "@modelcontextprotocol/sdk/types.js";
import manifest from "../../package.json" with { type: "json" };
import { describeError } from "../../plans/errors.ts";
import { loadAgentRules } from "../../workers/registry.ts";
import { dispatcherTools } from "./dispatcher-tools.ts";
import { finishTool, outputTools } from "./output-tools.ts";
import { queueReadTools } from "./queue-tools.ts";
import { researchTools } from "./research-tools.ts";
import { Journal, readSession } from "./session.ts";
import { refuse, type Tool } from "../../workers/tool.ts";

// One of an agent's two MCP servers, over stdio. Neither can write anywhere but the journal.

const [name = "", folder = ""] = process.argv.slice(2);
const isQueue = name === "work-queue";
const session = readSession(folder);
const journal = new Journal(folder);

async function toolsOfServer(): Promise<Tool[]> {
  if (session.role === "dispatcher") return dispatcherTools(session, journal, isQueue);
  if (isQueue) return [finishTool(session, journal)];
  const rules = await loadAgentRules(session.briefing.declaration.profile);
  return [...outputTools(session, journal, rules), ...researchTools(session, rules)];
}

const tools = [...(isQueue ? queueReadTools(session) : []), ...(await toolsOfServer())];

async function answer(toolName: string, args: Record<string, unknown>): Promise<CallToolResult> {
  try {
    const wanted = tools.find((tool) => tool.name === toolName);
    if (!wanted)
      refuse(`${name} has no tool ${toolName}`, `Use one of: ${tools.map((tool) => tool.name).join(", ")}.`);
    return { content: [{ type: "text", text: JSON.stringify(await wanted.call(args)) }] };
  } catch (error) {
    return { isError: true, content: [{ type: "text", text: describeError(error) }] };
  }
}

// The low-level server takes JSON Schema as it is, and ours come from the worker's declaration.
const server = new Server({ name, version: manifest.version }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })),
}));
// One at a time, so that parallel calls cannot both take the last of an allowance.
let turn: Promise<unknown> = Promise.resolve();
server.setRequestHandler(
  CallToolRequestSchema,
  ({ params }) =>
    (turn = turn.then(() => answer(params.name, params.arguments ?? {}))) as Promise<CallToolResult>,
);
await server.connect(new StdioServerTransport());
