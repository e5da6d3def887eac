import { toSarif } from "../../checkout/scan/sarif.ts";
import { scanResult, scanWorkingTree, type ScanOptions } from "../../checkout/scan/working-tree.ts";
import { badOption } from "../../plans/options.ts";
import type { Invocation, Reply } from "../command.ts";
import { exitCodes, withSarif, type SarifOption } from "./scan-reply.ts";
import { describeScan } from "./scan-text.ts";

interface Options extends ScanOptions, SarifOption {
  all?: boolean;
  format?: string;
  maxWarnings?: number;
  quiet?: boolean;
}

export default async function scanCommand(invocation: Invocation<Options>): Promise<Reply> {
  const { options, args: paths, cwd } = invocation;
  const { format, quiet, maxWarnings = quiet ? -1 : 0 } = options;
  if (!Number.isSafeInteger(maxWarnings) || maxWarnings < -1)
    throw badOption("--max-warnings", maxWarnings, "Give a whole number, or -1 for no limit.");
  if (format !== undefined && (invocation.json || options.sarif === true))
    throw badOption("--format", format, "Leave it out where --json or --sarif prints the result.");

  const scan = await scanWorkingTree(invocation, { ...options, paths });
  const isOver = maxWarnings >= 0 && scan.warnings > maxWarnings;
  const isLimitStated = isOver && options.maxWarnings !== undefined;
  const shown = quiet
    ? { ...scan, diagnostics: scan.diagnostics.filter(({ severity }) => severity === 2) }
    : scan;
  let formatted: string | undefined;
  if (format !== undefined) {
    const { formatScan } = await import("../../checkout/scan/format.ts");
    const maxWarningsExceeded = isLimitStated ? { maxWarnings, foundWarnings: scan.warnings } : undefined;
    formatted = await formatScan(await invocation.repository(), shown, {
      name: format,
      cwd,
      maxWarningsExceeded,
    });
  }
  if (isLimitStated)
    invocation.warn(`Too many warnings: ${scan.warnings}, and --max-warnings is ${maxWarnings}.`);

  const isTolerated = scan.verdict === "findings" && scan.errors === 0 && !isOver;
  return withSarif(invocation, () => toSarif(shown), {
    json: scanResult(shown),
    text: () => formatted ?? describeScan(shown, options),
    exitCode: isTolerated ? 0 : exitCodes[scan.verdict],
  });
}
