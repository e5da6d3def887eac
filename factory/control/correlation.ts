import type { Envelope } from "../../plans/envelope.ts";
import { limits } from "../../plans/intents.ts";
import type { Item } from "../../plans/items.ts";
import { inlineCode, shorten } from "../../prompts/markdown.ts";
import type { Tracker } from "../hosts/tracker.ts";

const HEADING = "\n\n### Correlation\n\n";

/** Appends the run that caused a write to its body, and removes that again when items are read. */
export function correlated(tracker: Tracker, envelope: Envelope): Tracker {
  const { target_repo, safe_output_mode, correlation_id, central_repo, control_plane_run_url } = envelope;
  const facts = {
    Target: target_repo,
    Mode: safe_output_mode,
    Id: correlation_id,
    From: central_repo,
    Run: control_plane_run_url,
  };
  const section =
    HEADING +
    Object.entries(facts)
      .map(([name, value]) => `- ${name}: ${inlineCode(value)}`)
      .join("\n");
  // Name the target, because a review repository lists the items of many targets together.
  const prefix = safe_output_mode === "review" ? `[${target_repo}] ` : "";

  const stamp = <Write extends { title?: string; body?: string; comment?: string }>(write: Write): Write => ({
    ...write,
    ...(write.title && { title: shorten(prefix + write.title, limits.title) }),
    ...(write.body && { body: write.body + section }),
    ...(write.comment && { comment: write.comment + section }),
  });
  const unstamp = (item: Item): Item => ({
    ...item,
    title: item.title.startsWith(prefix) ? item.title.slice(prefix.length) : item.title,
    body: item.body.includes(HEADING) ? item.body.slice(0, item.body.lastIndexOf(HEADING)) : item.body,
  });

  return {
    ...tracker,
    list: async () => (await tracker.list()).map(unstamp),
    create: async (draft) => unstamp(await tracker.create(stamp(draft))),
    edit: async (item, edit) => unstamp(await tracker.edit(item, stamp(edit))),
  };
}
