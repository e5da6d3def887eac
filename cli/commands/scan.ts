import { toSarif } from "../../checkout/scan/sarif.ts";
import { scanResult, scanWorkingTree, type ScanOptions } from "../../checkout/scan/working-tree.ts";
import type { Invocation, Reply } from "../command.ts";
import { exitCodes, withSarif, type SarifOption } from "./scan-reply.ts";
import { describeScan } from "./scan-text.ts";

interface Options extends ScanOptions, SarifOption {
  all?: boolean;
}

export default async function scanCommand(invocation: Invocation<Options>): Promise<Reply> {
  const { options } = invocation;
  const result = await scanWorkingTree(invocation, options);
  return withSarif(invocation, () => toSarif(result), {
    json: scanResult(result),
    text: () => describeScan(result, options),
    exitCode: exitCodes[result.verdict],
  });
}
