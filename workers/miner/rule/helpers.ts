// The miner runs these functions itself, and copies those that a rule calls into that rule's file.
// So they call only each other, use only types that can be erased, and are commented for the rule's reader.
export * from "./helpers/nodes.ts";
export * from "./helpers/bindings.ts";
export * from "./helpers/places.ts";
export * from "./helpers/fixes.ts";
