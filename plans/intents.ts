import { Type, type Static } from "@sinclair/typebox";
import { closed, oneOf, type Json } from "./schema.ts";

export const limits = {
  title: 240,
  /** GitHub takes 65,536. Delivery needs the rest for its footer and hidden marker. */
  body: 48_000,
  /** An item's `data`, as JSON. */
  dataBytes: 10_000,
  patchBytes: 1_048_576,
  patchFiles: 200,
  /** A Claim's `evidence`, as JSON. */
  evidenceBytes: 524_288,
};

const title = Type.String({ minLength: 1, maxLength: limits.title, pattern: "^[^\\r\\n]*$" });
const body = Type.String({ minLength: 1, maxLength: limits.body, description: "Markdown." });
const sentence = Type.String({ minLength: 1, maxLength: 4096 });
const labels = Type.Optional(Type.Array(Type.String({ minLength: 1, maxLength: 50 }), { maxItems: 10 }));
const temporaryId = Type.String({ pattern: "^aw_\\w{3,12}$" });
const issueNumber = Type.Integer({ minimum: 1 });
const data = Type.Optional(Type.Unsafe<Json>({ description: "Facts the worker reads back on later days." }));
const key = Type.Optional(
  Type.String({
    minLength: 1,
    maxLength: 500,
    description:
      "What this is about, whatever its wording. One key is never filed twice. Defaults to the title.",
  }),
);

/** The arguments of each safe output. */
export const outputSchemas = {
  create_issue: closed({ title, body, labels, key, data, temporary_id: Type.Optional(temporaryId) }),
  update_issue: closed({
    issue_number: issueNumber,
    status: Type.Optional(oneOf(["open", "closed"])),
    title: Type.Optional(title),
    body: Type.Optional(body),
    labels,
    data,
  }),
  close_issue: closed({
    issue_number: issueNumber,
    body: Type.Optional(body),
    duplicate_of: Type.Optional(issueNumber),
    obsolete: Type.Optional(
      Type.Boolean({
        description: "It is not done, but no longer applies. Only so can a pull request be closed.",
      }),
    ),
    data,
  }),
  /** An open discussion with the same key is rewritten in place. */
  create_discussion: closed({ title, body, key, data, category: Type.Optional(sentence) }),
  create_pull_request: closed({
    title,
    body,
    branch: Type.String({ minLength: 1, maxLength: 120 }),
    labels,
    key,
    data,
    base_commit: Type.String({ pattern: "^[0-9a-f]{40,64}$" }),
    patch: Type.String({ minLength: 1, description: "`git diff` against base_commit." }),
  }),
  assign_to_agent: closed({
    issue_number: Type.Union([issueNumber, temporaryId]),
    agent: Type.Optional(sentence),
  }),
  noop: closed({ message: sentence }),
  report_incomplete: closed({ reason: sentence, details: Type.Optional(body) }),
  missing_tool: closed({ reason: sentence, tool: Type.Optional(sentence) }),
  missing_data: closed({ data_type: Type.Optional(sentence), reason: Type.Optional(sentence) }),
};
export type OutputType = keyof typeof outputSchemas;

/** Outputs that say something and write nothing. */
export const remarkTypes = ["noop", "report_incomplete", "missing_tool", "missing_data"] as const;

export function isRemark(type: string): boolean {
  return remarkTypes.some((remark) => remark === type);
}

export type IntentOf<Kind extends OutputType> = { type: Kind } & Static<(typeof outputSchemas)[Kind]>;

/** Its `type` is the name that the worker's declaration gives its memory tool. */
export interface MemoryIntent {
  type: string;
  memory: Json;
}

export type OutputIntent = { [Kind in OutputType]: IntentOf<Kind> }[OutputType];
export type Intent = OutputIntent | MemoryIntent;
