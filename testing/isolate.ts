import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll } from "vitest";

// No test may depend on the machine's git settings or tokens, or leave files behind.
const folder = realpathSync(mkdtempSync(path.join(os.tmpdir(), "factory-test-")));
process.env.TMPDIR = folder;
process.env.GIT_CONFIG_GLOBAL = os.devNull;
process.env.GIT_CONFIG_NOSYSTEM = "1";
for (const name of Object.keys(process.env).filter((key) => /^(GITHUB|GH)_/.test(key))) {
  Reflect.deleteProperty(process.env, name);
}

afterAll(() => rmSync(folder, { recursive: true, force: true }));
