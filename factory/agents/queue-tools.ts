import { Type } from "@sinclair/typebox";
import { closed } from "../../plans/schema.ts";
import { reportOf } from "../queue/archive.ts";
import { explainWork } from "../queue/explain.ts";
import type { Work } from "../queue/snapshot.ts";
import { fromSnapshot } from "../queue/state.ts";
import type { Session } from "./session.ts";
import { refuse, tool, type Tool } from "../../workers/tool.ts";

const work = Type.String({ description: "A work_id." });
const pool = Type.Optional(Type.String());

/** They answer from the activation snapshot, and reserve nothing. */
export function queueReadTools(session: Session): Tool[] {
  const state = session.queue && fromSnapshot(session.queue);
  const queue_state = state ? "ready" : "uninitialized";
  const matching = (filter: { work?: string; pool?: string }): Work[] =>
    (session.queue?.works ?? []).filter(
      (each) => (filter.work ?? each.work_id) === each.work_id && (filter.pool ?? each.pool) === each.pool,
    );

  return [
    tool(
      "work_queue_read",
      "Lists the queue's Works as they stood when this run started.",
      closed({
        work: Type.Optional(work),
        pool,
        limit: Type.Optional(Type.Integer({ minimum: 1, maximum: 128 })),
        offset: Type.Optional(Type.Integer({ minimum: 0 })),
      }),
      ({ limit = 32, offset = 0, ...filter }) => {
        const works = matching(filter);
        const assignment = session.role === "worker" ? session.briefing.assignment : undefined;
        return {
          queue_state,
          assignment,
          total: works.length,
          works: works.slice(offset, offset + limit).map(reportOf),
        };
      },
    ),
    tool("work_queue_explain", "Says why a Work is or is not running.", closed({ work, pool }), (filter) => {
      const [found] = matching(filter);
      if (!state) return { queue_state };
      if (!found) refuse(`The snapshot has no Work ${filter.work}`, "Take a work_id from work_queue_read.");
      return { queue_state, work_id: found.work_id, ...explainWork(state, found, Date.now()) };
    }),
  ];
}
