import type { OutputRef } from "../../plans/items.ts";
import type { UncheckedIntent } from "../../plans/staged.ts";

/** How evidence names an output: by the key it was created under, or the number of the issue it updates. */
export type ItemName = string | number;

type Write = UncheckedIntent & { key?: string; title?: string; issue_number?: unknown };

const carriesWork = ({ type }: Write): boolean =>
  ["create_issue", "create_pull_request", "update_issue"].includes(type);

/** The issues and pull requests that readback found. One that was skipped, say as a duplicate, is left out. */
export function deliveredItems(
  intents: readonly Write[],
  outputs: readonly OutputRef[],
): Map<ItemName, OutputRef> {
  const delivered = new Map<ItemName, OutputRef>();
  for (const intent of intents.filter(carriesWork)) {
    const asked = intents.filter(({ type }) => type === intent.type);
    const found = outputs.filter(({ type }) => type === intent.type);
    const isUpdate = intent.type === "update_issue";
    // A host may reword a title, so titles decide only once something is known to have been skipped.
    const output =
      found.length === asked.length
        ? found[asked.indexOf(intent)]
        : found.find(({ id, title }) =>
            isUpdate ? id === String(intent.issue_number) : title === intent.title,
          );
    if (output) delivered.set(isUpdate ? Number(intent.issue_number) : (intent.key ?? output.title), output);
  }
  return delivered;
}
