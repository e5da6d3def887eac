import type { Capabilities, Item, ItemKind, ItemState } from "../../plans/items.ts";

type Content = Pick<Item, "title" | "body" | "data" | "receipts">;

/** What a pull request changes, and the branch that holds it. */
export interface BranchPatch {
  branch: string;
  baseCommit: string;
  patch: string;
}

export interface NewItem extends Content, Pick<Item, "worker" | "key"> {
  kind: ItemKind;
  labels: string[];
  category?: string;
  /** Delivery has checked its patch. */
  change?: BranchPatch;
}

export interface ItemEdit extends Partial<Content> {
  state?: Extract<ItemState, "open" | "completed" | "expired" | "withdrawn">;
  /** Added to those it has. */
  labels?: string[];
  /** Says why it is being closed. */
  comment?: string;
  assignToAgent?: string;
}

/** The issues, pull requests and discussions of one repository. No write is ever retried here. */
export interface Tracker {
  capabilities(): Promise<Capabilities>;
  /** Every item that the factory's identity wrote, in any state, read afresh. A failed read throws. */
  list(): Promise<Item[]>;
  /** Also those about other repositories, where they are all kept in one place. */
  listWithFleet?(): Promise<Item[]>;
  create(newItem: NewItem): Promise<Item>;
  /** `receipts` are written last, so that a receipt proves the whole edit. */
  edit(item: Item, edit: ItemEdit): Promise<Item>;
  /** A git folder that holds `commit`, or undefined if a pull request may not start from that commit. */
  gitDirWith(commit: string): Promise<string | undefined>;
  /** Whether an open pull request cannot be merged. False while that is unknown, and once a person has added to it. */
  hasConflicts(item: Item): Promise<boolean>;
  /** Why the host refused to create this branch, once it has. Trying again would not help. */
  refusalOf?(branch: string): string | undefined;
  /** The rules that a person named to take next, where that is done with a command. */
  nextRules?(): string[];
  /** The state of any issue or pull request, whoever wrote it. */
  stateOf(kind: Exclude<ItemKind, "discussion">, number: number): Promise<ItemState | undefined>;
}
