import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, vi } from "vitest";

// No test may depend on the machine's git settings or tokens, or leave files behind.
// This runs before each test file. Files share a process, so each leaves the environment as it found it.
const shared = globalThis as { leaveTestFile?: () => void };
// A file whose tests are all skipped runs no hook.
shared.leaveTestFile?.();
const machine = { ...process.env };
const folder = realpathSync(mkdtempSync(path.join(os.tmpdir(), "factory-test-")));
const remove = (names: string[]): void => names.forEach((name) => Reflect.deleteProperty(process.env, name));

process.env.TMPDIR = folder;
process.env.GIT_CONFIG_GLOBAL = os.devNull;
process.env.GIT_CONFIG_NOSYSTEM = "1";
remove(Object.keys(machine).filter((name) => /^(GITHUB|GH)_/.test(name)));

// Reading extra certificates slows every start of Node by 80 ms, and only npm needs them.
if (machine.NODE_EXTRA_CA_CERTS) process.env.npm_config_cafile ??= machine.NODE_EXTRA_CA_CERTS;
remove(["NODE_EXTRA_CA_CERTS"]);

shared.leaveTestFile = (): void => {
  vi.unstubAllEnvs();
  remove(Object.keys(process.env).filter((name) => !(name in machine)));
  Object.assign(process.env, machine);
  rmSync(folder, { recursive: true, force: true });
};
afterAll(shared.leaveTestFile);
