import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { packageFile } from "../checkout/package-files.ts";

export interface AgentLogEntry {
  name: string;
  prompt?: string;
  env?: string[];
  tools?: Record<string, string[]>;
  tool?: string;
  isError?: boolean;
  text?: string;
}

/** A command for `engine.command` that follows these steps, and a reader of what it saw. */
export function scriptedAgent(scripts: Record<string, object[]>): {
  command: string[];
  log(): AgentLogEntry[];
} {
  const folder = mkdtempSync(path.join(os.tmpdir(), "agent-"));
  const [script, log] = [path.join(folder, "script.json"), path.join(folder, "log.jsonl")];
  writeFileSync(script, JSON.stringify(scripts));
  return {
    command: [process.execPath, packageFile("testing/scripted-agent.mjs"), script, log],
    log: () =>
      readFileSync(log, "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
  };
}

export const call = (name: string, args: object = {}): object => ({ name, arguments: args });
