import { writeFile } from "node:fs/promises";
import path from "node:path";
import type { Scan } from "../../checkout/scan/result.ts";
import { toSarif } from "../../checkout/scan/sarif.ts";
import { scan } from "../../checkout/scan/scan.ts";
import { failedScan } from "../../checkout/scan/verdict.ts";
import { readSettings } from "../../checkout/settings.ts";
import { FactoryError } from "../../plans/errors.ts";
import type { Invocation, Reply } from "../command.ts";
import { describeScan } from "./scan-text.ts";

interface Options {
  all?: boolean;
  sarif?: string | true;
  cache: boolean;
}

const exitCodes = { clean: 0, findings: 1, failed: 2 } as const;

export default async function scanCommand(invocation: Invocation<Options>): Promise<Reply> {
  const { options, cwd, warn } = invocation;
  const result = await scanWorkingTree(invocation);
  const exitCode = exitCodes[result.verdict];
  if (result.cause) warn(`error: ${result.cause}`);

  if (options.sarif === true) {
    const log = toSarif(result);
    return { json: log, text: () => JSON.stringify(log), exitCode };
  }
  if (options.sarif)
    await writeFile(path.resolve(cwd, options.sarif), `${JSON.stringify(toSarif(result))}\n`);
  // Which rules ran on which file is for the workers; it would dwarf the rest.
  const { linted, ruleSets, ruleCode, ...shown } = result;
  return {
    json: { ...shown, files: Object.keys(linted).length },
    text: () => describeScan(result, options),
    exitCode,
  };
}

async function scanWorkingTree({ repository, options, progress }: Invocation<Options>): Promise<Scan> {
  try {
    const opened = await repository();
    return await scan(opened, (await readSettings(opened.root)).scan, { cache: options.cache, progress });
  } catch (error) {
    if (error instanceof FactoryError) return failedScan(error);
    throw error;
  }
}
