import type { Static, TSchema } from "@sinclair/typebox";
import { deliveredItems, type ItemName } from "../../factory/delivery/delivered.ts";
import type { Records } from "../records.ts";
import { utcDate } from "../../plans/date.ts";
import type { OutputRef } from "../../plans/items.ts";
import { matches } from "../../plans/schema.ts";

/** What one run saw of its repository, and what it delivered there. */
export interface RunEvidence<Evidence> {
  target: string;
  targetId: string;
  date: string;
  evidence: Evidence;
  delivered: Map<ItemName, OutputRef>;
}

/** The evidence that fits a schema, whichever worker recorded it, oldest day first. */
export function evidenceOf<Schema extends TSchema>(
  { attempts, files }: Pick<Records, "attempts" | "files">,
  schema: Schema,
): RunEvidence<Static<Schema>>[] {
  return attempts
    .flatMap(({ claimId, target, targetId, startedAt, result }) => {
      const { evidence, intents = [] } = files.get(claimId) ?? {};
      if (!matches(schema, evidence)) return [];
      const delivered = deliveredItems(intents, result?.outputs ?? []);
      return [{ target, targetId, date: utcDate(startedAt), evidence, delivered }];
    })
    .sort((a, b) => a.date.localeCompare(b.date));
}
