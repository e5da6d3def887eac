import { writeFile } from "node:fs/promises";
import path from "node:path";
import type { Invocation, Reply } from "../command.ts";

export const exitCodes = { clean: 0, findings: 1, failed: 2 } as const;

export interface SarifOption {
  sarif?: string | true;
}

/** With a file name, `--sarif` writes the log beside the usual reply. Without one, the log replaces it. */
export async function withSarif(
  { cwd, options: { sarif } }: Invocation<SarifOption>,
  logOf: () => object,
  reply: Reply,
): Promise<Reply> {
  if (!sarif) return reply;
  const log = logOf();
  if (sarif === true) return { ...reply, json: log, text: () => JSON.stringify(log) };
  await writeFile(path.resolve(cwd, sarif), `${JSON.stringify(log)}\n`);
  return reply;
}
