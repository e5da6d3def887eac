// Checks each preset against the real program: npx tsx bench/agent-presets.ts BIN_FOLDER [SECONDS]
// Each agent first calls a tool that takes that many seconds, 200 by default, as a slow gate does.
// The folder holds claude, codex and copilot. It needs Linux, and the right to make a network namespace.
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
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
import {
  messagesTurn,
  responsesTurn,
  type MessagesRequest,
  type ResponsesRequest,
} from "./scripted-model.ts";

const [binFolder = "", seconds = "200", isolated] = process.argv.slice(2);
const PATH = [path.resolve(binFolder), path.dirname(process.execPath), "/usr/bin", "/bin", "/usr/sbin"].join(
  ":",
);
const bare = (env: NodeJS.ProcessEnv = {}) =>
  ({
    env: { PATH, HOME: mkdtempSync(path.join(os.tmpdir(), "home-")), ...env },
    extendEnv: false,
    stdin: "ignore",
  }) as const;

const flags = mkdtempSync(path.join(os.tmpdir(), "started-"));
/** This file exists once the agent has asked the model, and from then on linting is slow. */
const started = (preset: string): string => path.join(flags, preset);
/** The presets that gave the model the slow tool's answer. */
const waited = new Set<string>();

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
    "eslint.config.mjs": `import { existsSync } from "node:fs";
if (existsSync(${JSON.stringify(started(preset))})) await new Promise((done) => setTimeout(done, ${seconds}e3));
export default [{}];
`,
    ".github/workflows/aw.json": JSON.stringify({ work_queue: { retry: { max_attempts: 1 } } }),
    ".github/eslint-factory.json": JSON.stringify({
      engine: { preset, model: "claude-sonnet-4-5", env: Object.keys(endpoint), "timeout-minutes": 15 },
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
    const body = (await json(request).catch(() => ({}))) as MessagesRequest & ResponsesRequest;
    const preset = request.url?.split("/")[1] ?? "";
    writeFileSync(started(preset), "");
    if (/omitted\\+":0/.test(JSON.stringify(body))) waited.add(preset);
    const events = preset === "codex" ? responsesTurn(body) : messagesTurn(body);
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
  }
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const CODEX_HOME = mkdtempSync(path.join(os.tmpdir(), "codex-"));
  writeFileSync(
    path.join(CODEX_HOME, "config.toml"),
    `model_provider = "scripted"\n[model_providers.scripted]\nname = "Scripted"\nbase_url = "${url}/codex"\n`,
  );
  const endpoints: Record<Preset, NodeJS.ProcessEnv> = {
    codex: { CODEX_HOME, CODEX_API_KEY: "made-up" },
    claude: {
      ANTHROPIC_BASE_URL: `${url}/claude`,
      ANTHROPIC_API_KEY: "made-up",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      ENABLE_TOOL_SEARCH: "false",
    },
    copilot: {
      COPILOT_PROVIDER_BASE_URL: `${url}/copilot`,
      COPILOT_PROVIDER_TYPE: "anthropic",
      COPILOT_PROVIDER_API_KEY: "made-up",
      COPILOT_OFFLINE: "true",
    },
  };
  // They spend nearly all their time waiting, so they run side by side.
  const rows = (Object.keys(presets) as Preset[]).map(async (preset) => [
    preset,
    (await unknownFlags(preset)).join(" ") || "none",
    await completeClaim(preset, endpoints[preset]),
    waited.has(preset) ? "yes" : "no",
  ]);
  const header = [
    "Preset",
    "Flags missing from its help",
    "A Claim against a scripted model",
    `Waits ${seconds} s for a tool`,
  ];
  printTable(header, await Promise.all(rows));
  server.close().closeAllConnections();
}

if (isolated) await check();
else {
  const again = [process.execPath, ...process.execArgv, import.meta.filename, binFolder, seconds, "isolated"];
  await execa("unshare", ["--net", ...again], { ...bare(), stdout: "inherit", stderr: "inherit" });
}
