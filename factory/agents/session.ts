import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { Type, type Static } from "@sinclair/typebox";
import type { WorkNode } from "../../plans/assignment.ts";
import type { Briefing } from "../../plans/briefing.ts";
import type { DispatcherDeclaration } from "../../plans/declaration.ts";
import { matches } from "../../plans/schema.ts";
import type { Workplace } from "../../workers/claim-loop.ts";
import type { MissionOutcome } from "../../workers/mission.ts";
import type { Snapshot } from "../queue/snapshot.ts";

/** What an agent's tools know. It is fixed before the agent starts, and grants nothing. */
export type Session = WorkerSession | DispatcherSession;

interface Common {
  /** The queue at activation. Absent if it did not exist. */
  queue?: Snapshot;
  /** The agent's scratch copy. */
  workspace: string;
}

export interface WorkerSession extends Common {
  role: "worker";
  briefing: Briefing;
  workplace: Omit<Workplace, "progress">;
  /** What the built-in engine made of each Claim, by handle. */
  builtIn: Record<string, MissionOutcome>;
}

export interface DispatcherSession extends Common {
  role: "dispatcher";
  dispatcher: DispatcherDeclaration;
  plan: readonly WorkNode[];
}

/** One write that the agent attempted. The agent could forge these, so each is judged again afterwards. */
const Call = Type.Object({
  tool: Type.String(),
  handle: Type.Optional(Type.String()),
  args: Type.Record(Type.String(), Type.Unknown()),
  refusal: Type.Optional(Type.String()),
});
export type Call = Static<typeof Call>;

const SESSION_FILE = "session.json";
const JOURNAL_FILE = "calls.jsonl";

export function writeSession(folder: string, session: Session): void {
  writeFileSync(path.join(folder, SESSION_FILE), JSON.stringify(session));
  writeFileSync(path.join(folder, JOURNAL_FILE), "");
}

export function readSession(folder: string): Session {
  return JSON.parse(readFileSync(path.join(folder, SESSION_FILE), "utf8"));
}

/** Both servers append to one journal. */
export class Journal {
  readonly #file: string;

  constructor(folder: string) {
    this.#file = path.join(folder, JOURNAL_FILE);
  }

  calls(): Call[] {
    const lines = readFileSync(this.#file, "utf8").split("\n").slice(0, -1);
    return lines.map((line): unknown => JSON.parse(line)).filter((call) => matches(Call, call));
  }

  add(call: Call): void {
    appendFileSync(this.#file, `${JSON.stringify(call)}\n`);
  }
}
