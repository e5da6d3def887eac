import type { Repository } from "../checkout/repository.ts";
import type { DispatcherDeclaration } from "../plans/declaration.ts";
import type { Settings } from "../plans/settings/settings.ts";
import type { Control } from "./control/authorize.ts";
import type { Host } from "./hosts/host.ts";
import { openLedger, type Ledger } from "./queue/ledger.ts";

export interface Queue<On extends Host = Host> {
  host: On;
  ledger: Ledger;
  settings: Settings;
}

/** What the workflow sources declare. */
export interface Declared extends Pick<Control, "declarationOf"> {
  /** The one of the default pool comes first. */
  dispatchers(): Promise<DispatcherDeclaration[]>;
}

export interface Factory<On extends Host = Host> extends Queue<On>, Declared, Pick<Control, "fleet"> {
  /** The factory's own files. */
  repository: Repository;
  /** Whether a day goes to a fleet's targets instead of the factory's own repository. */
  servesFleet(): Promise<boolean>;
}

export function queueOn<On extends Host>(
  host: On,
  settings: Settings,
  onCommit?: Parameters<typeof openLedger>[1]["onCommit"],
): Queue<On> {
  const ledger = openLedger(host.store, { clock: host.clock, branch: settings.ledger?.branch, onCommit });
  return { host, settings, ledger };
}
