import type { WorkerDeclaration } from "../../plans/declaration.ts";
import type { IntentOf, OutputIntent } from "../../plans/intents.ts";
import { BRANCH_FOLDER, type Capabilities, type Item, type ItemKind } from "../../plans/items.ts";
import type { NewItem, ItemEdit, Tracker } from "../hosts/tracker.ts";
import { receiptOf } from "./receipt.ts";

/** One Claim's intents, with the host's current items. */
export interface DeliveryState {
  claimId: string;
  declaration: WorkerDeclaration;
  intents: readonly OutputIntent[];
  capabilities: Capabilities;
  items: readonly Item[];
  refusalOf?: Tracker["refusalOf"];
}

/** What remains to be done for one intent. Checking, writing and readback all use this. */
export type Step =
  | { kind: "done"; item: Item }
  | { kind: "create"; newItem: NewItem }
  | { kind: "edit"; item: Item; edit: ItemEdit }
  /** It assigns an issue that this Claim has yet to create. */
  | { kind: "waiting" }
  | { kind: "skipped"; why: string }
  | { kind: "refused"; why: string };

type Creation = IntentOf<"create_issue"> | IntentOf<"create_discussion"> | IntentOf<"create_pull_request">;

const creations: Record<Creation["type"], { kind: ItemKind; needs: keyof Capabilities; lack: string }> = {
  create_issue: { kind: "issue", needs: "issues", lack: "issues are turned off" },
  create_discussion: { kind: "discussion", needs: "discussions", lack: "Discussions are turned off" },
  create_pull_request: {
    kind: "pull_request",
    needs: "pullRequests",
    lack: "pull requests cannot be opened here",
  },
};

/** Enough that later writes to an item cannot push out a receipt that still awaits its readback. */
const RECEIPTS_KEPT = 24;

/** The first one stays, since an item's signature covers it. */
const withReceipt = (receipts: readonly string[], receipt: string): string[] => [
  ...receipts.slice(0, 1),
  ...[...receipts.slice(1), receipt].slice(1 - RECEIPTS_KEPT),
];

export function nextStep(state: DeliveryState, intent: OutputIntent): Step {
  const receipt = receiptOf(state.claimId, state.intents.indexOf(intent));
  const written = state.items.find((item) => item.receipts.includes(receipt));
  if (written) return { kind: "done", item: written };

  switch (intent.type) {
    case "create_issue":
    case "create_discussion":
    case "create_pull_request":
      return creationStep(state, intent, receipt);
    case "update_issue":
      return withOwnIssue(state, intent.issue_number, (item) => updateStep(item, intent, receipt));
    case "close_issue":
      return closingStep(state, intent, receipt);
    case "assign_to_agent":
      return assignmentStep(state, intent, receipt);
    default:
      return { kind: "skipped", why: `${intent.type} writes nothing` };
  }
}

const sameWords = (a: string, b: string): boolean => normalise(a) === normalise(b);
const normalise = (text: string): string => text.trim().replace(/\s+/g, " ").toLowerCase();

function creationStep(
  { declaration, capabilities, items, refusalOf }: DeliveryState,
  intent: Creation,
  receipt: string,
): Step {
  const { kind, needs, lack } = creations[intent.type];
  if (!capabilities[needs]) return { kind: "skipped", why: `"${intent.title}" was not filed: ${lack}` };

  const { title, body, data, key = normalise(title) } = intent;
  // A completed, merged or withdrawn item may be filed again.
  const duplicates = items.filter(
    (item) =>
      item.kind === kind &&
      item.worker === declaration.profile &&
      ["open", "rejected", "expired"].includes(item.state) &&
      (item.key === key || sameWords(item.title, title)),
  );
  const same = duplicates.find((item) => item.state === "open") ?? duplicates[0];
  if (same?.kind === "discussion" && same.state === "open")
    return editIfOpen(same, changes(same, { title, body, data }), receipt);
  if (same)
    return { kind: "skipped", why: `"${title}" was not filed again: ${same.location} is ${same.state}` };

  const declared = declaration.outputs[intent.type];
  const newItem: NewItem = {
    kind,
    worker: declaration.profile,
    key,
    title,
    body,
    data,
    receipts: [receipt],
    labels: labelsOf(declaration, intent),
  };
  if (intent.type === "create_discussion") newItem.category = declared?.category ?? intent.category;
  if (intent.type === "create_pull_request") {
    // Always a new branch in our own folder, so that nothing a person pushed can be overwritten.
    const name = intent.branch.startsWith(BRANCH_FOLDER) ? intent.branch : BRANCH_FOLDER + intent.branch;
    newItem.change = {
      branch: `${name}-${receipt.slice(0, 6)}`,
      baseCommit: intent.base_commit,
      patch: intent.patch,
    };
    const refusal = refusalOf?.(newItem.change.branch);
    if (refusal) return { kind: "skipped", why: `"${title}" was not filed: ${refusal}` };
  }
  return { kind: "create", newItem };
}

export function labelsOf({ outputs }: WorkerDeclaration, intent: Creation): string[] {
  const asked = "labels" in intent ? intent.labels : undefined;
  return [...new Set([...(outputs[intent.type]?.labels ?? []), ...(asked ?? [])])];
}

function updateStep(
  item: Item,
  { title, body, data, labels, status }: IntentOf<"update_issue">,
  receipt: string,
): Step {
  const edit: ItemEdit = { ...changes(item, { title, body, data }), labels };
  if (status === "open" && item.state === "completed")
    return editStep(item, { ...edit, state: "open" }, receipt);
  return editIfOpen(item, status === "closed" ? { ...edit, state: "completed" } : edit, receipt);
}

function closingStep(state: DeliveryState, intent: IntentOf<"close_issue">, receipt: string): Step {
  const { issue_number, body, duplicate_of, obsolete, data } = intent;
  const comment =
    [body, duplicate_of && `Duplicate of #${duplicate_of}.`].filter(Boolean).join("\n\n") || undefined;
  const close = (item: Item): Step =>
    editIfOpen(item, { state: obsolete ? "withdrawn" : "completed", comment, data }, receipt);
  return withOwnIssue(state, issue_number, close, obsolete ? ["issue", "pull_request"] : ["issue"]);
}

function assignmentStep(
  state: DeliveryState,
  { issue_number, agent = "copilot" }: IntentOf<"assign_to_agent">,
  receipt: string,
): Step {
  const assign = (item: Item): Step => {
    if (!state.capabilities.agents)
      return { kind: "skipped", why: `${item.location} was not assigned: no coding agent is set up` };
    return editIfOpen(item, item.assignedToAgent ? {} : { assignToAgent: agent }, receipt);
  };
  if (typeof issue_number === "number") return withOwnIssue(state, issue_number, assign);

  const named = state.intents.filter(
    (intent) => intent.type === "create_issue" && intent.temporary_id === issue_number,
  );
  if (!named[0] || named.length > 1)
    return { kind: "refused", why: `${issue_number} must name exactly one issue of this Claim` };
  const creation = nextStep(state, named[0]);
  if (creation.kind === "done") return assign(creation.item);
  return creation.kind === "create"
    ? { kind: "waiting" }
    : { kind: "skipped", why: `${issue_number} was not filed, so it was not assigned` };
}

function withOwnIssue(
  state: DeliveryState,
  number: number,
  step: (item: Item) => Step,
  kinds: readonly ItemKind[] = ["issue"],
): Step {
  const { items, declaration } = state;
  const item = items.find(
    (other) => kinds.includes(other.kind) && other.number === number && other.worker === declaration.profile,
  );
  return item
    ? step(item)
    : { kind: "refused", why: `issue ${number} is not one that ${declaration.profile} filed` };
}

function changes(item: Item, wanted: Pick<ItemEdit, "title" | "body" | "data">): ItemEdit {
  const differs = (field: keyof typeof wanted): boolean =>
    JSON.stringify(wanted[field]) !== JSON.stringify(item[field]);
  return Object.fromEntries(
    (["title", "body", "data"] as const).filter(differs).map((field) => [field, wanted[field]]),
  );
}

function editIfOpen(item: Item, edit: ItemEdit, receipt: string): Step {
  return item.state === "open"
    ? editStep(item, edit, receipt)
    : { kind: "skipped", why: `${item.location} was left alone: it is ${item.state}` };
}

function editStep(item: Item, edit: ItemEdit, receipt: string): Step {
  const stated = Object.entries(edit).filter(([, value]) => value !== undefined);
  if (stated.length === 0) return { kind: "skipped", why: `${item.location} needed no change` };
  return {
    kind: "edit",
    item,
    edit: { ...Object.fromEntries(stated), receipts: withReceipt(item.receipts, receipt) },
  };
}
