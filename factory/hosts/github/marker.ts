import { deflateRawSync, inflateRawSync } from "node:zlib";
import { Type, type Static } from "@sinclair/typebox";
import { FactoryError } from "../../../plans/errors.ts";
import { matches, type Json } from "../../../plans/schema.ts";
import { codeBlock, shorten } from "../../../prompts/markdown.ts";
import { inert, unguarded, type InertOptions } from "./inert.ts";

const VERSION = 1;
const TITLE_LENGTH = 256;
const BODY_LENGTH = 65_536;
const SAME_MOMENT_MS = 600_000;

const Facts = Type.Object({
  worker: Type.String(),
  key: Type.String(),
  data: Type.Optional(Type.Unsafe<Json>({})),
  receipts: Type.Array(Type.String()),
  /** By the process that created the item. */
  signature: Type.Optional(Type.String()),
  /** When the item was filed, in Unix milliseconds. */
  at: Type.Number(),
  /** The target that it is about, in a repository that holds the items of several. */
  scope: Type.Optional(Type.String()),
  branch: Type.Optional(Type.String()),
  /** The factory once closed it for its age. */
  expired: Type.Optional(Type.Boolean()),
  /** Its worker once closed it as obsolete. */
  withdrawn: Type.Optional(Type.Boolean()),
  /** Whether the factory closed it as completed. Other workflows close under the same login. */
  completed: Type.Optional(Type.Boolean()),
  /** The boxes of a dashboard that were ticked when the factory last wrote it. */
  ticked: Type.Optional(Type.Array(Type.String())),
});
export type Facts = Static<typeof Facts>;

/** How to get back what did not fit once it was made inert. */
const Overflow = Type.Object({ title: Type.Optional(Type.String()), fenced: Type.Optional(Type.Boolean()) });
const Marker = Type.Composite([Facts, Overflow]);

export interface Text {
  title: string;
  body: string;
}

export interface Marked extends Text {
  facts: Facts;
}

const markerLine = /^<!-- eslint-factory:(\d+) ([\w+/=]+) -->(?:\r?\n){0,2}/m;

/** The title and body that GitHub gets. The marker leads, so that nothing in the body can swallow it or pass for it. */
export function mark({ title, body, facts }: Marked, options: InertOptions = {}): Text {
  const inertTitle = inert(title, options);
  const shownTitle = shorten(inertTitle, TITLE_LENGTH);
  const withMarker = (shown: string, fenced?: true): string => {
    const marker = { ...facts, fenced, title: shownTitle === inertTitle ? undefined : title };
    // Base64 cannot end a comment or mention anyone. Deflating wins back the room that it takes.
    return `<!-- eslint-factory:${VERSION} ${deflateRawSync(JSON.stringify(marker)).toString("base64")} -->\n\n${shown}`;
  };

  const usual = withMarker(inert(body, options));
  if (usual.length <= BODY_LENGTH) return { title: shownTitle, body: usual };
  // As one block of code, a body full of mentions is inert without growing.
  const fenced = withMarker(codeBlock(`${body}\n`), true);
  if (fenced.length <= BODY_LENGTH) return { title: shownTitle, body: fenced };
  throw new FactoryError("body_too_long", `The body of "${title}" is too long for GitHub.`, "Shorten it.");
}

export const isTooNew = ({ body }: Pick<Text, "body">): boolean =>
  Number(markerLine.exec(body)?.[1]) > VERSION;

/** What `mark` was given, with any edits that people made since. Undefined if the text has no marker of its own. */
export function unmark({ title, body }: Text, createdAt: number): Marked | undefined {
  const found = markerLine.exec(body);
  if (!found) return undefined;
  const marker = decode(found[2] ?? "");
  // People and bots may write above a marker. But one that another workflow quoted is older than its item.
  if (found.index > 0 && !(Math.abs(Number(marker?.at) - createdAt) < SAME_MOMENT_MS)) return undefined;
  if (isTooNew({ body })) {
    throw new FactoryError(
      "marker_too_new",
      `"${title}" was written by a later release of eslint-factory.`,
      "Upgrade this one, so that nothing is filed twice.",
    );
  }
  if (!matches(Marker, marker)) return undefined;

  const { title: wholeTitle = unguarded(title), fenced, ...facts } = marker;
  const rest = body.replace(markerLine, "");
  return { facts, title: wholeTitle, body: fenced ? rest.replace(/^`+\n|\n`+$/g, "") : unguarded(rest) };
}

function decode(base64: string): { at?: unknown } | undefined {
  try {
    return JSON.parse(
      String(inflateRawSync(Buffer.from(base64, "base64"), { maxOutputLength: BODY_LENGTH })),
    );
  } catch {
    return undefined;
  }
}
