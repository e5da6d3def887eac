import { randomInt } from "node:crypto";
import MarkdownIt, { type Token } from "markdown-it";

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
  const places = [...activeText, ...(unlink ? linkingText : [])].join("|");
  const pattern = new RegExp(`(?<!${GUARD})(?!${GUARD})(?:${places})`, "gi");
  // Guards that the text came with are doubled, which lets `unguarded` tell them from ours.
  const text = markdown.replace(guardRuns, "$&$&");
  const spared = plain ? new Set() : literalPlaces(text, pattern, unlink);
  return text.replace(pattern, (_, at: number) => (spared.has(at) ? "" : GUARD));
}

/** The text that `inert` was given. */
export function unguarded(text: string): string {
  return text.replace(guardRuns, (run) => GUARD.repeat(Math.floor(run.length / 2)));
}

const parser = new MarkdownIt({ html: true, linkify: true });
parser.normalizeLink = parser.normalizeLinkText = (url) => url;

/**
 * The places that lie in code, or in the address of a link that may stay one. A guard can change how the rest
 * is parsed, so what is parsed is the text with a numbered guard in every place.
 */
function literalPlaces(text: string, pattern: RegExp, unlink: boolean): Set<number> {
  const nonce = randomInt(1e13, 1e14);
  const numbered = new RegExp(`${GUARD}${nonce}(\\d+)${GUARD}`, "g");
  const placesIn = (piece: string): number[] => [...piece.matchAll(numbered)].map(([, at]) => Number(at));

  function literal(token: Token): number[] {
    switch (token.type) {
      case "inline":
        return token.children?.flatMap(literal) ?? [];
      case "fence":
        return placesIn(token.content);
      case "code_block":
        // Under one of GitHub's footnotes, indented lines are prose.
        return hasFootnotes ? [] : placesIn(token.content);
      case "code_inline":
        return placesIn(token.content).filter((at) => !mayOpenComment(text, at));
      case "link_open": {
        const url = String(token.attrGet("href"));
        const isWeb = /^https?:/.test(url.replace(numbered, ""));
        return isWeb && (!unlink || isFileLink(url.replace(numbered, ""))) ? placesIn(url) : [];
      }
      default:
        return [];
    }
  }

  const hasFootnotes = text.includes("[^");
  const probe = text.replace(pattern, (_, at: number) => `${GUARD}${nonce}${at}${GUARD}`);
  return new Set(probe === text ? [] : parser.parse(probe, {}).flatMap(literal));
}

/** At the start of a line a comment cuts a code span short, and what follows it is code no longer. */
function mayOpenComment(text: string, at: number): boolean {
  const lineStart = /(?<=[\r\n][\s>]*<)!--/y;
  lineStart.lastIndex = at;
  return lineStart.test(text);
}

/** A link to a file leaves no trace on its repository. One to an issue, pull request or commit can. */
const isFileLink = (url: string): boolean =>
  /^\/[^/]+\/[^/]+\/(blob|tree)\//.test(URL.parse(url)?.pathname ?? "");
