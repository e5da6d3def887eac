import type { ScanSettings } from "../../plans/settings/scan.ts";
import type { Repository } from "../repository.ts";
import type { Scan } from "./result.ts";
import { scan } from "./scan.ts";

/** The scan of a commit. Call it before editing the copy that `checkout` lends. */
export async function scanCommit(
  _source: Repository,
  _commit: string,
  settings: ScanSettings | undefined,
  checkout: () => Promise<Repository>,
): Promise<Scan> {
  return scan(await checkout(), settings);
}
