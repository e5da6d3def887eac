import path from "node:path";
import type { Repository } from "../checkout/repository.ts";
import { readSettings } from "../checkout/settings.ts";
import type { Control } from "../factory/control/authorize.ts";
import type { Declarations } from "../factory/delivery/host-writer.ts";
import { localFleet, type LocalFleet } from "../factory/hosts/local/fleet.ts";
import { openLocalHost, type LocalHostOptions } from "../factory/hosts/local/host.ts";
import { openLedger, type Ledger } from "../factory/queue/ledger.ts";
import type { DispatcherDeclaration } from "../plans/declaration.ts";
import type { Settings } from "../plans/settings/settings.ts";
import type { Workflows } from "../workflows/declarations.ts";

export interface Declared {
  declarationOf: Declarations;
  /** The one of the default pool comes first. */
  dispatchers(): Promise<DispatcherDeclaration[]>;
}

export interface Factory extends Control, Declared {
  ledger: Ledger;
  settings: Settings;
}

export type Queue = Pick<Factory, "host" | "ledger" | "settings">;

export interface LocalFactory extends Factory {
  fleet: LocalFleet;
  /** The folder of a fleet's clones, if there is one. */
  clones?: string;
}

/** Reads the workflow sources once, on first use, so that an edit in mid-run cannot split a delivery. */
export function declaredIn(root: string): Declared {
  let reading: Promise<Workflows> | undefined;
  const workflows = (): Promise<Workflows> =>
    (reading ??= import("../workflows/declarations.ts").then(({ readWorkflows }) => readWorkflows(root)));
  return {
    dispatchers: async () => (await workflows()).dispatchers.map(({ declaration }) => declaration),
    declarationOf: async (profile) => (await workflows()).declarationOf(profile),
  };
}

export async function openFactory(
  repository: Repository,
  options: LocalHostOptions & { clones?: string } = {},
): Promise<LocalFactory> {
  const settings = await readSettings(repository.root);
  const host = await openLocalHost(repository, options);
  const folder = options.clones ?? settings["control-plane"]?.inventory?.folder;
  const clones = folder && path.resolve(repository.root, folder);
  return {
    host,
    settings,
    clones,
    fleet: localFleet(repository, host, clones),
    ledger: openLedger(host.store, { clock: host.clock, branch: settings.ledger?.branch }),
    ...declaredIn(repository.root),
  };
}
