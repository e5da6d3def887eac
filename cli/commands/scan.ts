import { writeFile } from "node:fs/promises";
import path from "node:path";
import { toSarif } from "../../checkout/scan/sarif.ts";
import { scanResult, scanWorkingTree, type ScanOptions } from "../../checkout/scan/working-tree.ts";
import type { Invocation, Reply } from "../command.ts";
import { describeScan } from "./scan-text.ts";

interface Options extends ScanOptions {
  all?: boolean;
  sarif?: string | true;
}

const exitCodes = { clean: 0, findings: 1, failed: 2 } as const;

export default async function scanCommand(invocation: Invocation<Options>): Promise<Reply> {
  const { options, cwd } = invocation;
  const result = await scanWorkingTree(invocation, options);
  const exitCode = exitCodes[result.verdict];

  if (options.sarif === true) {
    const log = toSarif(result);
    return { json: log, text: () => JSON.stringify(log), exitCode };
  }
  if (options.sarif)
    await writeFile(path.resolve(cwd, options.sarif), `${JSON.stringify(toSarif(result))}\n`);
  return { json: scanResult(result), text: () => describeScan(result, options), exitCode };
}
