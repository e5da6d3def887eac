// Checks each preset against the real program: npx tsx bench/agent-presets.ts BIN_FOLDER
// The folder holds claude, codex and copilot. It needs Linux, and the right to make a network namespace.
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import os from "node:os";
import path from "node:path";
import { json } from "node:stream/consumers";
import { execa } from "execa";
import { presetCommand } from "../factory/agents/presets.ts";
import { presets, type Preset } from "../plans/engine.ts";
import { cliPath } from "../testing/cli.ts";
import { createRepository } from "../testing/repository.ts";
import { printTable } from "./measure.ts";

const [binFolder = "", isolated] = process.argv.slice(2);
const PATH = [path.resolve(binFolder), path.dirname(process.execPath), "/usr/bin", "/bin", "/usr/sbin"].join(
  ":",
);
const bare = (env: NodeJS.ProcessEnv = {}) =>
  ({
    env: { PATH, HOME: mkdtempSync(path.join(os.tmpdir(), "home-")), ...env },
    extendEnv: false,
    stdin: "ignore",
  }) as const;

const script = [
  ["create_issue", { title: "From a real agent", body: "Text." }],
  ["work_queue_claim_finish", { outcome: "completed" }],
] as const;

interface MessagesRequest {
  model?: string;
  tools?: { name: string }[];
  messages?: unknown[];
}

/** The events of Anthropic's Messages API for the script's next step. */
function nextTurn({ model, tools = [], messages = [] }: MessagesRequest): { type: string }[] {
  const [wanted, input] = script[JSON.stringify(messages).split('"type":"tool_result"').length - 1] ?? [];
  const name = wanted && tools.find((tool) => tool.name.endsWith(wanted))?.name;
  const usage = { input_tokens: 1, output_tokens: 1 };
  const events = [
    {
      type: "message_start",
      message: {
        id: `msg_${messages.length}`,
        type: "message",
        role: "assistant",
        model,
        content: [],
        usage,
      },
    },
    {
      type: "content_block_start",
      index: 0,
      content_block: name
        ? { type: "tool_use", id: `toolu_${messages.length}`, name, input: {} }
        : { type: "text", text: "" },
    },
    {
      type: "content_block_delta",
      index: 0,
      delta: name
        ? { type: "input_json_delta", partial_json: JSON.stringify(input) }
        : { type: "text_delta", text: "Done." },
    },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: name ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
  return events;
}

async function unknownFlags(preset: Preset): Promise<string[]> {
  const servers = { one: { command: "node", args: [], env: {} } };
  const command = presetCommand(
    { kind: "preset", preset, model: "m", variables: [], secrets: [], timeoutMs: 0 },
    "mcp.json",
    servers,
  );
  const { stdout } = await execa(preset, [...(preset === "codex" ? ["exec"] : []), "--help"], bare());
  return command.filter((word) => word.startsWith("--") && !new RegExp(`${word}(?![\\w-])`).test(stdout));
}

async function completeClaim(preset: Preset, endpoint: NodeJS.ProcessEnv): Promise<string> {
  const workers = { monster: { workflow: "eslint-monster" } };
  const { root } = createRepository({
    "eslint.config.mjs": "export default [{}];\n",
    ".github/workflows/aw.json": JSON.stringify({ work_queue: { retry: { max_attempts: 1 } } }),
    ".github/eslint-factory.json": JSON.stringify({
      engine: { preset, model: "claude-sonnet-4-5", env: Object.keys(endpoint), "timeout-minutes": 2 },
      "control-plane": { packages: { "eslint-factory": { workers } } },
    }),
  });
  const { stdout } = await execa(process.execPath, [cliPath, "-C", root, "run", "--json"], {
    ...bare(endpoint),
    reject: false,
  });
  const { works, outputs } = JSON.parse(stdout);
  return `${works[0].state}: ${outputs[0]?.title ?? works[0].summary}`;
}

async function check(): Promise<void> {
  await execa("ip", ["link", "set", "lo", "up"]);
  const server = createServer((request, response) => void answer(request, response)).listen(0, "127.0.0.1");
  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const events = nextTurn((await json(request).catch(() => ({}))) as MessagesRequest);
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
  }
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  // Codex speaks another API, so only its flags are checked.
  const endpoints: Partial<Record<Preset, NodeJS.ProcessEnv>> = {
    claude: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "made-up",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      ENABLE_TOOL_SEARCH: "false",
    },
    copilot: {
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_PROVIDER_TYPE: "anthropic",
      COPILOT_PROVIDER_API_KEY: "made-up",
      COPILOT_OFFLINE: "true",
    },
  };
  const rows: string[][] = [];
  for (const preset of Object.keys(presets) as Preset[]) {
    const endpoint = endpoints[preset];
    rows.push([
      preset,
      (await unknownFlags(preset)).join(" ") || "none",
      endpoint ? await completeClaim(preset, endpoint) : "not run",
    ]);
  }
  printTable(["Preset", "Flags missing from its help", "A Claim against a scripted model"], rows);
  server.close().closeAllConnections();
}

if (isolated) await check();
else {
  const again = [process.execPath, ...process.execArgv, import.meta.filename, binFolder, "isolated"];
  await execa("unshare", ["--net", ...again], { ...bare(), stdout: "inherit", stderr: "inherit" });
}
