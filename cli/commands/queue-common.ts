import { CREATE_IT, NO_QUEUE } from "../../factory/find-work.ts";
import type { QueueState } from "../../factory/queue/state.ts";
import type { Reply } from "../command.ts";

export function uninitialized(fields: object = { works: [] }): Reply {
  return { json: { queue_state: "uninitialized", ...fields }, text: () => `${NO_QUEUE} ${CREATE_IT}` };
}

export function pauseLines({ paused }: QueueState): string[] {
  return Object.entries(paused).flatMap(([control, reason]) =>
    reason === undefined
      ? []
      : `Paused (${control.replace("_paused", "")}): ${reason}. Undo with \`eslint-factory queue resume\`.`,
  );
}
