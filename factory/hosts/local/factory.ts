import path from "node:path";
import type { Repository } from "../../../checkout/repository.ts";
import { readSettings } from "../../../checkout/settings.ts";
import { queueOn, type Declared, type Factory } from "../../factory.ts";
import { localFleet, type LocalFleet } from "./fleet.ts";
import { openLocalHost, type LocalHostOptions } from "./host.ts";

export interface LocalFactory extends Factory {
  fleet: LocalFleet;
  /** The folder of a fleet's clones, if there is one. */
  clones?: string;
}

export async function openLocalFactory(
  repository: Repository,
  declared: Declared,
  options: LocalHostOptions & { clones?: string } = {},
): Promise<LocalFactory> {
  const settings = await readSettings(repository.root);
  const host = await openLocalHost(repository, options);
  const folder = options.clones ?? settings["control-plane"]?.inventory?.folder;
  const clones = folder && path.resolve(repository.root, folder);
  const fleet = localFleet(repository, host, clones);
  const servesFleet = async (): Promise<boolean> => Boolean(clones);
  return { ...queueOn(host, settings), ...declared, repository, clones, fleet, servesFleet };
}
