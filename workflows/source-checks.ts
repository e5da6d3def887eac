import { outputSchemas } from "../plans/intents.ts";
import { memorySchemaProblems } from "../plans/memory.ts";
import type { DispatcherFrontmatter, Memory, WorkerFrontmatter } from "./source-schema.ts";

// Checks of frontmatter that has the right shape. Each problem opens with its place.

/** A name that is safe in a file name, a branch, a cache key and a workflow. */
export const isSafeName = (name: string): boolean => /^[a-z0-9][\w-]{0,63}$/i.test(name);
export const SAFE_NAME_RULE = "at most 64 letters, digits, - and _";

const hoursIn: Record<string, number> = { h: 1, d: 24, "": 24, w: 7 * 24, m: 30 * 24, y: 365 * 24 };

/** Undefined if it is no duration. A bare number counts days. */
export function durationInHours(duration: string | number): number | undefined {
  const [, count, unit = ""] = /^([1-9]\d{0,3}) ?([hdwmy]?)$/.exec(String(duration).toLowerCase()) ?? [];
  return Number(count) * (hoursIn[unit] ?? NaN) || undefined;
}

export function* workerProblems(frontmatter: WorkerFrontmatter): Generator<string> {
  for (const [name, output] of Object.entries(frontmatter["safe-outputs"] ?? {})) {
    if (output && "expires" in output && !durationInHours(output.expires ?? ""))
      yield `"safe-outputs.${name}.expires" must be a duration such as 12h, 7d or 2w`;
  }
  const { memory } = frontmatter.tools["work-queue"];
  if (memory) yield* memoryDeclarationProblems(memory);
}

function* memoryDeclarationProblems(memory: Memory): Generator<string> {
  const place = "tools.work-queue.memory";
  const { name, path, "branch-prefix": prefix, "base-revision": base } = memory;
  const isPlainPath = (text: string): boolean =>
    text.split("/").every((part) => /^\w+([.-]\w+)*$/.test(part) && !part.endsWith(".lock"));

  if (
    name !== undefined &&
    (!/^[a-z][a-z0-9_]{0,63}$/.test(name) || /^work_queue_/.test(name) || name in outputSchemas)
  )
    yield `"${place}.name" must be a snake_case name that no other tool has, such as persist_notes`;
  if (!isPlainPath(path)) yield `"${place}.path" must be a plain relative path, such as notes.json`;
  if (!isPlainPath(prefix))
    yield `"${place}.branch-prefix" must be a plain branch name, such as memory/notes`;
  if (base !== undefined && !/^[0-9a-f]{40}$/.test(base))
    yield `"${place}.base-revision" must be a full commit hash`;
  if ("type" in memory.schema && memory.schema.type !== "object")
    yield `"${place}.schema.type" must be object`;
  for (const problem of memorySchemaProblems(memory.schema)) yield `${place}.${problem}`;
}

export function* dispatcherProblems({
  on,
  tools,
  "safe-outputs": outputs,
}: DispatcherFrontmatter): Generator<string> {
  const schedule = on?.schedule ?? [];
  if (typeof schedule !== "string") {
    for (const [index, { cron }] of schedule.entries()) {
      if (!isCron(cron)) yield `"on.schedule.${index}.cron" must be five cron fields, such as "17 4 * * 1-5"`;
    }
  } else if (schedule !== "daily") {
    yield `"on.schedule" must be daily, or a list such as [{ cron: "17 4 * * 1-5" }]`;
  }

  const { workflows } = outputs["dispatch-workflow"];
  const queue = tools["work-queue"];
  if (queue === false) yield `"tools.work-queue" must be true, or a mapping`;
  if (typeof queue !== "object" || queue === null) return;
  if (queue.pool !== undefined && !isSafeName(queue.pool))
    yield `"tools.work-queue.pool" must be ${SAFE_NAME_RULE}`;
  if ((queue["per-day"] ?? 0) > workflows.length)
    yield `"tools.work-queue.per-day" is more than the ${workflows.length} listed in dispatch-workflow`;
}

const cronFields = [
  { least: 0, most: 59 },
  { least: 0, most: 23 },
  { least: 1, most: 31 },
  { least: 1, most: 12, names: /^(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)$/i },
  { least: 0, most: 6, names: /^(sun|mon|tue|wed|thu|fri|sat)$/i },
];

/** GitHub's dialect. It would otherwise refuse the workflow only once it is pushed. */
function isCron(cron: string): boolean {
  const fields = cron.trim().split(/\s+/);
  return (
    fields.length === cronFields.length &&
    cronFields.every(({ least, most, names }, index) =>
      fields[index]?.split(",").every((part) => {
        const [whole, ...bounds] = /^(?:\*|(\w+)(?:-(\w+))?)(?:\/[1-9]\d*)?$/.exec(part) ?? [];
        return (
          whole &&
          bounds.every((bound) => !bound || names?.test(bound) || (+bound >= least && +bound <= most))
        );
      }),
    )
  );
}
