import type { Nodes } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import { visit } from "unist-util-visit";

/** Invisible, and not part of any name or keyword, so it breaks whatever it is put inside. */
const GUARD = "\u2063";
const guardRuns = /\u2063+/g;

// Each pattern matches the place where a guard goes.
const entity = String.raw`&(?:#x?[\da-f]{1,7}|commat|num|colon|sol|period);`;
const reference = String.raw`(?:#\d|gh-\d|[\w.-]{1,40}\\?/[\w.\\-]{1,100}#\d|https?:)`;
const activeText = [
  String.raw`(?<=(?<![a-z\d])@)(?=\S)`,
  String.raw`(?<=<)(?=!--)`,
  String.raw`(?<=\b(?:clo|fi|reso))(?=(?:se[sd]?|x(?:e[sd])?|lve[sd]?)[\s:*_~[(<>\\]{1,40}${reference})`,
  // A character reference could spell any of those.
  `(?=${entity})|(?<=${entity})`,
];
const linkingText = [
  String.raw`(?<=(?<!&)#|\bgh\\?-)(?=\d)`,
  String.raw`(?<=\w@)(?=[\da-f]{7})`,
  String.raw`(?<=\bhttps?)(?=\\?:)|(?<=\bwww)(?=\\?\.)`,
];

export interface InertOptions {
  /** Also stop `#1`, `owner/name#1` and URLs from linking, so that nothing shows up on another repository. */
  unlink?: boolean;
  /** The text is not Markdown, so backticks protect nothing. */
  plain?: boolean;
}

/** Markdown that reads the same, but mentions nobody, closes nothing and hides no comment. Code is left alone. */
export function inert(markdown: string, { unlink = false, plain = false }: InertOptions = {}): string {
  const places = new RegExp([...activeText, ...(unlink ? linkingText : [])].join("|"), "gi");
  const guard = (text: string, spared: Range[]): string => {
    const isSpared = new Uint8Array(text.length + 1);
    for (const [start, end] of spared) isSpared.fill(1, start + 1, end);
    return text.replace(places, (_, at: number) =>
      isSpared[at] || text[at] === GUARD || text[at - 1] === GUARD ? "" : GUARD,
    );
  };

  // Guards that the text came with are doubled, which lets `unguarded` tell them from ours.
  const text = markdown.replace(guardRuns, "$&$&");
  const everywhere = guard(text, []);
  if (plain || everywhere === text) return everywhere;
  const guarded = guard(text, literalRanges(text, unlink));
  // Breaking a comment can change what counts as code. Such a text is spared nothing.
  return guarded === text || guard(guarded, literalRanges(guarded, unlink)) === guarded
    ? guarded
    : everywhere;
}

/** The text that `inert` was given. */
export function unguarded(text: string): string {
  return text.replace(guardRuns, (run) => GUARD.repeat(Math.floor(run.length / 2)));
}

type Range = [start: number, end: number];

const rangeOf = ({ position }: Nodes): Range => [position?.start.offset ?? 0, position?.end.offset ?? 0];

/** Code, and the addresses of links that may stay links. */
function literalRanges(markdown: string, unlink: boolean): Range[] {
  // The parser does not count a leading byte order mark.
  const source = markdown.replace(/^\ufeff/, GUARD);
  const ranges: Range[] = [];
  visit(fromMarkdown(source, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }), (node) => {
    const [start, end] = rangeOf(node);
    if (node.type === "code" || node.type === "inlineCode") ranges.push([start, end]);
    if (node.type !== "link" || (unlink && !isFileLink(node.url))) return;
    const label = source[start] === "[" && node.children.at(-1);
    if (label) ranges.push([rangeOf(label)[1] || end, end]);
    else if (/^<?https?:/.test(source.slice(start, end))) ranges.push([start, end]);
  });
  return ranges;
}

/** A link to a file leaves no trace on its repository. One to an issue, pull request or commit can. */
const isFileLink = (url: string): boolean =>
  /^\/[^/]+\/[^/]+\/(blob|tree)\//.test(URL.parse(url)?.pathname ?? "");
