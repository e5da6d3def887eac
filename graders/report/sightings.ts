import type { Static, TSchema } from "@sinclair/typebox";
import { deliveredItems, type ItemName } from "../delivered.ts";
import type { Records } from "../records.ts";
import { utcDate } from "../../plans/date.ts";
import type { OutputRef } from "../../plans/items.ts";
import { matches } from "../../plans/schema.ts";

/** What one run saw of its repository, and what it delivered there. */
export interface Sighting<Evidence> {
  target: string;
  targetId: string;
  date: string;
  evidence: Evidence;
  delivered: Map<ItemName, OutputRef>;
}

/** A worker's well-formed evidence, oldest day first. */
export function sightingsOf<Schema extends TSchema>(
  { attempts, files }: Pick<Records, "attempts" | "files">,
  worker: string,
  schema: Schema,
): Sighting<Static<Schema>>[] {
  return attempts
    .filter((attempt) => attempt.worker === worker)
    .flatMap(({ claimId, target, targetId, startedAt, result }) => {
      const { evidence, intents = [] } = files.get(claimId) ?? {};
      if (!matches(schema, evidence)) return [];
      const delivered = deliveredItems(intents, result?.outputs ?? []);
      return [{ target, targetId, date: utcDate(startedAt), evidence, delivered }];
    })
    .sort((a, b) => a.date.localeCompare(b.date));
}
