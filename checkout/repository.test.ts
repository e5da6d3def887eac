import { mkdtempSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { openRepository } from "./repository.ts";

test("a git before 2.31 is refused, with the remedy", async () => {
  const folder = mkdtempSync(path.join(os.tmpdir(), "old-git-"));
  const script = `case "$*" in *--version) echo git version 2.30.2;; *) printf -- '--path-format=absolute\\n/app\\n.git\\n';; esac`;
  writeFileSync(path.join(folder, "git"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  vi.stubEnv("PATH", folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(openRepository(folder)).rejects.toMatchObject({
    message: "git version 2.30.2 is too old.",
    remedy: "Install git 2.31 or later.",
  });
});
