// An agent that follows a script, through the official MCP client. Usage: scripted-agent.mjs SCRIPT LOG
// SCRIPT holds steps by workflow name, or under "*".
// In a step, $h1 stands for that member's work_id, and "$plan" for a dispatcher's plan.
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [scriptFile, logFile] = process.argv.slice(2);
const prompt = await text(process.stdin);
const [, name] = /^You are ([\w-]+)/.exec(prompt);
const { mcpServers } = JSON.parse(readFileSync(process.env.ESLINT_FACTORY_MCP_CONFIG, "utf8"));

const servers = await Promise.all(
  Object.entries(mcpServers).map(async ([server, config]) => {
    const client = new Client({ name: "scripted-agent", version: "1" });
    await client.connect(new StdioClientTransport(config));
    return { server, client, tools: (await client.listTools()).tools.map((tool) => tool.name) };
  }),
);
const log = (entry) => appendFileSync(logFile, `${JSON.stringify({ name, ...entry })}\n`);
log({
  prompt,
  env: Object.keys(process.env),
  tools: Object.fromEntries(servers.map(({ server, tools }) => [server, tools])),
});

const workIds = Object.fromEntries(
  [...prompt.matchAll(/"handle": "(h\d+)"[^]*?"work_id": "(\w+)"/g)].map(([, handle, id]) => [handle, id]),
);
const scripts = JSON.parse(
  readFileSync(scriptFile, "utf8")
    .replace(/\$(h\d+)/g, (_, handle) => workIds[handle])
    .replace('"$plan"', () => /^```json\n([^]*)^```/m.exec(prompt)[1]),
);
for (const step of scripts[name] ?? scripts["*"]) {
  for (const [file, content] of Object.entries(step.write ?? {})) {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, content);
  }
  if (step.exit) process.exit(step.exit);
  if (!step.name) continue;
  const { client } = servers.find(({ tools }) => tools.includes(step.name)) ?? servers[0];
  const { isError = false, content } = await client.callTool(step, undefined, { timeout: 600_000 });
  log({ tool: step.name, isError, text: content[0].text });
}
await Promise.all(servers.map(({ client }) => client.close()));
