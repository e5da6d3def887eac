import { scan } from "../../checkout/scan/scan.ts";
import { readSettings } from "../../checkout/settings.ts";
import type { Invocation, Reply } from "../command.ts";

const exitCodes = { clean: 0, findings: 1, failed: 2 } as const;

export default async function scanCommand({
  repository,
  options,
  progress,
}: Invocation<{ cache: boolean }>): Promise<Reply> {
  const opened = await repository();
  const result = await scan(opened, (await readSettings(opened.root)).scan, {
    cache: options.cache,
    progress,
  });
  return {
    json: result,
    text: () => result.cause ?? `${result.errors} errors, ${result.warnings} warnings`,
    exitCode: exitCodes[result.verdict],
  };
}
