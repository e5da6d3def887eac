import { text } from "node:stream/consumers";
import { describeError, FactoryError } from "../../plans/errors.ts";
import type { Grade, GradeRequest } from "../contract.ts";
import { withLedger } from "./find-ledger.ts";
import { gradeRuns, ungraded } from "./grade.ts";
import { metric } from "./metric.ts";
import type { Terms } from "./terms.ts";

// The program inside every frozen script. It may import no library, since the script must fit in 64 KiB.

const USAGE = "Use --definition, --metric < evidence.json, or --grade-run < request.json.";

async function readInput(): Promise<unknown> {
  try {
    return JSON.parse(await text(process.stdin));
  } catch {
    return undefined;
  }
}

function isRequest(value: unknown): value is GradeRequest {
  const { schemaVersion, run, evidenceAt } = (value ?? {}) as Partial<GradeRequest>;
  const namesRun = typeof run?.id === "string" && typeof run.repository === "string";
  return schemaVersion === 1 && namesRun && Number.isFinite(Date.parse(String(evidenceAt)));
}

async function grade(terms: Terms, requests: unknown): Promise<Grade[]> {
  if (!Array.isArray(requests) || !requests.every(isRequest)) {
    throw new Error("A request needs schemaVersion 1, run.id, run.repository and an evidenceAt timestamp.");
  }
  if (!requests[0]) return [];
  try {
    return await withLedger(terms, requests[0], (history) => gradeRuns(terms, history, requests));
  } catch (error) {
    if (!(error instanceof FactoryError)) throw error;
    // A ledger that cannot be read is missing evidence.
    return requests.map((request) => ungraded(terms, request, describeError(error)));
  }
}

async function answer(terms: Terms, mode: string | undefined): Promise<unknown> {
  switch (mode) {
    case "--definition":
      return terms.definition;
    case "--metric":
      return metric(await readInput());
    case "--grade-run":
      return (await grade(terms, [await readInput()]))[0];
    case "--grade-runs":
      return grade(terms, await readInput());
    default:
      throw new Error(USAGE);
  }
}

const [, frozenTerms = "", mode] = process.argv;
try {
  console.log(JSON.stringify(await answer(JSON.parse(frozenTerms), mode)));
} catch (error) {
  console.error(describeError(error));
  process.exitCode = 2;
}
