import { isDeepStrictEqual } from "node:util";
import { Document, isMap, isScalar, parseDocument, visit } from "yaml";
import { LOCK_SIGNATURE } from "./ownership.ts";
import { releaseOf } from "./pinned-actions.ts";
import { sourcePath } from "./source.ts";

export type Permissions = Partial<
  Record<"actions" | "contents" | "discussions" | "issues" | "pull-requests", "read" | "write">
>;

export type Step = { name: string; id?: string; if?: string } & (
  | { uses: string; with: Record<string, string | number | boolean> }
  | { run: string; env?: Record<string, string>; "working-directory"?: string }
);

export interface Job {
  name: string;
  needs?: string[];
  if?: string;
  "runs-on": string | string[];
  environment?: { name: string; deployment: boolean };
  "timeout-minutes": number;
  permissions: Permissions;
  env?: Record<string, string | number>;
  outputs?: Record<string, string>;
  steps: Step[];
}

/** A GitHub Actions workflow. */
export interface Lock {
  name: string;
  "run-name"?: string;
  on: object;
  permissions: Permissions;
  concurrency?: { group: string; "cancel-in-progress": boolean };
  env: Record<string, string>;
  jobs: Record<string, Job>;
}

/** An expression that Actions evaluates. Never put one in a `run` script: pass it through `env`. */
export const expression = (code: string): string => `\${{ ${code} }}`;

export function printLock(lock: Lock): string {
  const document = new Document(lock, { aliasDuplicateObjects: false });
  visit(document, {
    Pair(_, { key, value }, ancestors) {
      if (!isScalar(key)) return;
      if (key.value === "uses" && isScalar(value)) value.comment = ` ${releaseOf(String(value.value))}`;
      if (ancestors.at(-1) !== document.contents || key.value === "name") return;
      key.spaceBefore = isMap(value);
      // The repository's formatter must pass whatever its options are.
      key.commentBefore = " prettier-ignore";
    },
  });
  const heading = [
    `${LOCK_SIGNATURE} from ${sourcePath(lock.name)}.`,
    "# Edit that file and run `eslint-factory compile`. Changes made here are lost.",
  ];
  return [...heading, document.toString({ lineWidth: 0, singleQuote: true })].join("\n");
}

/** Whether two lock files mean the same. Line endings and a formatter's changes do not make one stale. */
export function isSameLock(text: string, other: string): boolean {
  const [first, second] = [parseDocument(text), parseDocument(other)];
  return first.errors.length + second.errors.length === 0 && isDeepStrictEqual(first.toJS(), second.toJS());
}
