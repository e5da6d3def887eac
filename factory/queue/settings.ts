import path from "node:path";
import { readTextIfPresent } from "../../checkout/text-file.ts";
import type { WorkQueueSettings } from "../../plans/settings/work-queue.ts";

export const queueSettingsPath = ".github/workflows/aw.json";

export async function readWorkQueueSettings(root: string): Promise<WorkQueueSettings> {
  const text = await readTextIfPresent(path.join(root, queueSettingsPath));
  if (text === undefined) return {};
  // Loaded late: most repositories have no such file.
  const [{ parseSettings }, { AwSettings }] = await Promise.all([
    import("../../plans/settings/parse.ts"),
    import("../../plans/settings/work-queue.ts"),
  ]);
  return parseSettings(queueSettingsPath, text, AwSettings).work_queue ?? {};
}
