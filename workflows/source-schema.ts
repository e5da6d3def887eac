import { Type, type Static, type TObject, type TProperties } from "@sinclair/typebox";
import { memoryLimits } from "../plans/memory.ts";
import { closed } from "../plans/schema.ts";

// The shape of a source's frontmatter. What a schema could only say as a pattern is in source-checks.ts.

/** A mapping whose keys are all optional. It may also be left empty, as in `noop:`. */
function section<Properties extends TProperties>(properties: Properties) {
  const { properties: optional } = Type.Partial(Type.Object(properties));
  return Type.Unsafe<Partial<Static<TObject<Properties>>> | null>({
    type: ["object", "null"],
    properties: optional,
    additionalProperties: false,
  });
}

const text = Type.String({ minLength: 1, maxLength: 200 });
const count = (maximum: number) => Type.Integer({ minimum: 1, maximum });

const max = count(100);
const labels = Type.Array(Type.String({ minLength: 1, maxLength: 50 }), { maxItems: 10 });
const expires = Type.Unsafe<string | number>({ type: ["string", "integer"] });

const remarks = {
  noop: section({}),
  "report-incomplete": section({}),
  "missing-tool": section({}),
  "missing-data": section({}),
};

const common = {
  description: Type.Optional(Type.String()),
  "timeout-minutes": Type.Optional(count(360)),
};

const Memory = closed({
  name: Type.Optional(text),
  path: text,
  "branch-prefix": text,
  "max-bytes": Type.Optional(count(memoryLimits.bytes)),
  "target-repo": Type.Optional(text),
  "base-revision": Type.Optional(text),
  schema: Type.Unsafe<object>({ type: "object" }),
});
export type Memory = Static<typeof Memory>;

export const WorkerFrontmatter = closed({
  ...common,
  on: Type.Optional(section({ workflow_dispatch: section({}) })),
  graders: Type.Optional(closed({ "operational-value": closed({ run: text }) })),
  tools: closed({
    "work-queue": closed({
      worker: Type.Literal(true),
      "require-assignment": Type.Optional(Type.Literal(true)),
      memory: Type.Optional(Memory),
    }),
  }),
  "safe-outputs": Type.Optional(
    section({
      "create-issue": section({ max, labels, expires }),
      "update-issue": section({ max }),
      "close-issue": section({ max }),
      "assign-to-agent": section({ max }),
      "create-discussion": section({ max, category: text, expires }),
      "create-pull-request": section({ max, labels, expires, draft: Type.Literal(true) }),
      ...remarks,
    }),
  ),
});
export type WorkerFrontmatter = Static<typeof WorkerFrontmatter>;

const Schedule = Type.Unsafe<string | { cron: string }[]>({
  type: ["string", "array"],
  minItems: 1,
  items: closed({ cron: text }),
});

export const DispatcherFrontmatter = closed({
  ...common,
  on: Type.Optional(section({ schedule: Schedule, workflow_dispatch: section({}) })),
  tools: closed({
    "work-queue": Type.Unsafe<boolean | null | { pool?: string; "per-day"?: number }>({
      ...section({ pool: text, "per-day": count(256) }),
      type: ["object", "boolean", "null"],
    }),
  }),
  "safe-outputs": closed({
    "dispatch-workflow": closed({
      workflows: Type.Array(text, { minItems: 1, maxItems: 256, uniqueItems: true }),
      // Accepted for the sake of existing sources. The Policy's pinned revision always wins.
      "target-ref": Type.Optional(text),
      max: Type.Optional(count(256)),
    }),
    ...Type.Partial(Type.Object(remarks)).properties,
  }),
});
export type DispatcherFrontmatter = Static<typeof DispatcherFrontmatter>;
