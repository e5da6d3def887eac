import path from "node:path";
import { isForeignPath, isGenerated } from "../../../checkout/foreign-files.ts";
import type { Diagnostic } from "../../../checkout/scan/result.ts";
import { groupBy } from "../../../plans/group-by.ts";
import { plural, shorten } from "../../../prompts/markdown.ts";
import { patternFor } from "../../eslint-config/block.ts";
import { MOST_PATTERNS } from "./patterns.ts";
import type { Clues, Recogniser } from "./proposal.ts";

/** Unlike `vendors`, `generated` or `coverage`, these never name a part of a product. */
const outputFolder =
  /^(.*?\/)??((\w+-)?dist|_+generated_*|bower_components|third[_-]party|vendored|(lcov|playwright)-report|storybook-static|\.(yarn|next|nuxt|vite|svelte-kit|angular))\//;
const libraryBanner = /^\s*\/\*[!*](?=[^]{0,400}?\bv?\d+\.\d+\.\d+)[^]{0,400}?(licen[sc]e|copyright|\(c\))/i;
const hashedName = /[.-](?=[a-z_-]*[\dA-Z])[\w-]{8,20}\.(chunk\.)?m?js$/;
const MINIFIED_LINE_FINDINGS = 5;

interface Sign {
  says: string;
  quote?: string;
  /** A folder that is foreign as a whole. */
  folder?: string;
}

function signOf(
  file: string,
  findings: readonly Diagnostic[],
  { textOf, wasEdited }: Clues,
): Sign | undefined {
  const text = textOf(file);
  const folder = outputFolder.exec(file)?.[0];
  if (folder) return { says: "is a folder of built or copied code", folder };
  const header = text.slice(0, 600).split("\n").find(isGenerated);
  // "Do not edit" alone is also written about a constant, in a file that people do edit.
  if (header && (/generat/i.test(header) || !wasEdited(file)))
    return { says: "says so itself:", quote: shorten(header.trim(), 120) };
  const isCrowded = [...groupBy(findings, ({ line }) => line).values()].some(
    ({ length }) => length >= MINIFIED_LINE_FINDINGS,
  );
  if (/[.-]min\.\w+$/.test(file) || (isCrowded && isGenerated(text))) return { says: "is minified" };
  if (/^\/\/# sourceMappingURL=/m.test(text)) return { says: "is a compiler's output, with a source map" };
  const isPlaced = isForeignPath(file) || /(^|\/)(public|static|assets)\//.test(file);
  return isPlaced && libraryBanner.test(text) && !wasEdited(file)
    ? { says: "has a library's version and licence, and no recent commit edited it" }
    : undefined;
}

/** Generated and vendored files, in which a fix would be overwritten. */
export const foreignFiles: Recogniser = (clues) => {
  const signed = [...groupBy(clues.findings, ({ file }) => file)].flatMap(([file, findings]) => {
    const sign = signOf(file, findings, clues);
    return sign ? { file, findings, ...sign } : [];
  });
  const foreign = new Set(signed.map(({ file }) => file));
  const siblings = groupBy(signed, ({ file }) => `${path.posix.dirname(file)}/`);
  const wholeFolders = [...siblings].flatMap(([folder, own]) => {
    // The next build gives a bundle another hash, so its name would not last.
    const isWorthIt = own.length > 2 || own.some(({ file }) => hashedName.test(file));
    const inside = isWorthIt ? clues.linted.filter((file) => file.startsWith(folder)) : [];
    return inside.length > 0 && inside.every((file) => foreign.has(file)) ? folder : [];
  });
  const placeOf = ({ file, folder }: (typeof signed)[number]): string =>
    folder ?? wholeFolders.find((whole) => file.startsWith(whole)) ?? file;
  const places = [...groupBy(signed, placeOf)]
    .map(([place, own]) => ({ ...own[0], place, findings: own.flatMap(({ findings }) => findings) }))
    .sort((a, b) => b.findings.length - a.findings.length)
    .slice(0, MOST_PATTERNS);
  if (places.length === 0) return [];

  const isInside = (file: string): boolean =>
    places.some(({ place }) => file === place || (place.endsWith("/") && file.startsWith(place)));
  const ignored = clues.linted.filter(isInside);
  const rows = places.map(({ place, says, quote, findings }) => ({
    place,
    says,
    quote,
    count: findings.length,
  }));
  return [
    {
      topic: "foreign files",
      title: `Stop linting ${plural(ignored.length, "generated or vendored file")}`,
      why: { template: "foreign-files", rows },
      change: { blocks: [{ ignores: places.map(({ place }) => patternFor(place)).sort() }] },
      findings: places.flatMap(({ findings }) => findings),
      rules: [],
      ignored,
    },
  ];
};
