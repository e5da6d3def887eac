import type { Repository } from "../checkout/repository.ts";
import { readSettings } from "../checkout/settings.ts";
import type { Declarations } from "../factory/delivery/host-courier.ts";
import type { Host } from "../factory/hosts/host.ts";
import { openLocalHost, type LocalHostOptions } from "../factory/hosts/local/host.ts";
import { openLedger, type Ledger } from "../factory/queue/ledger.ts";
import type { WorkerDeclaration } from "../plans/declaration.ts";
import type { Settings } from "../plans/settings/settings.ts";

export interface Factory {
  host: Host;
  ledger: Ledger;
  settings: Settings;
  declarationOf: Declarations;
}

/** Reads each worker's declaration once, so that an edit in mid-run cannot split a delivery. */
export function declarationsOf({ root }: Repository): Declarations {
  const known = new Map<string, Promise<WorkerDeclaration>>();
  return (profile) => {
    const declaration =
      known.get(profile) ??
      import("../workflows/declarations.ts").then(({ readDeclaration }) => readDeclaration(root, profile));
    known.set(profile, declaration);
    return declaration;
  };
}

export async function openFactory(repository: Repository, options: LocalHostOptions = {}): Promise<Factory> {
  const settings = await readSettings(repository.root);
  const host = await openLocalHost(repository, options);
  const ledger = openLedger(host.store, { clock: host.clock, branch: settings.ledger?.branch });
  return { host, ledger, settings, declarationOf: declarationsOf(repository) };
}
