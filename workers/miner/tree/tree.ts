import { codeIn, isCodeFile } from "../syntax/component.ts";
import { select } from "../syntax/selector.ts";
import { groupBy } from "../../../plans/group-by.ts";
import { sha256 } from "../../../plans/hash.ts";
import type { Memo } from "../memo.ts";
import type { Detector } from "../rule/detector.ts";
import * as helpers from "../rule/helpers.ts";
import { endOf, startOf } from "../syntax/nodes.ts";
import { lineOf, parseFile, squeeze, wordsOf, type ParsedFile } from "../syntax/parse.ts";
import { distinct } from "../../tally.ts";
import { isForeignPath, isGenerated } from "../../../checkout/foreign-files.ts";
import { foldersOf, isLintConfig, TOO_LARGE, type Files } from "./files.ts";
import { isDisabled } from "./disabled.ts";
import { copiedIn } from "./copied.ts";
import { ignoredByEslint, unlintedIn } from "./ignored.ts";

export interface Site extends Violation {
  /** The start of the matched code, without layout. It identifies the site in older versions of the file. */
  code: string;
}

export interface Violation {
  file: string;
  line: number;
}

export interface Search {
  detector: Detector;
  accepts(file: string): boolean;
}

const toolingFolder =
  /(^|\/)((?<!\bsrc\/.*)_?scripts?|bin|cli|migrations?|seed(er)?s?|examples?|benchmarks?|\.[\w-]+|test-\w+)\/$|^(build|tools|docs)\/$/;

/** Today's source files. What is learnt from a file is remembered by its content. */
export class Tree {
  readonly sources: string[];
  /** Those that the team maintains. */
  readonly own: string[];
  /** Whether the root ESLint config ignores a file, or no config reaches it. */
  readonly isIgnored: (file: string) => boolean;
  private readonly ownFiles: Set<string>;
  private readonly ownFolders: Set<string>;
  private readonly hashes = new Map<string, string>();
  private latest?: { file: string; parsed: ParsedFile | undefined };
  private readonly filesByWord = new Map<string, string[]>();

  constructor(
    readonly files: Files,
    readonly memo: Memo,
  ) {
    this.sources = [...files.keys()].filter(isCodeFile);
    const [isExcluded, isUnlinted] = [ignoredByEslint(files), unlintedIn(files)];
    this.isIgnored = (file) => isExcluded(file) || isUnlinted(file);
    const isCopied = copiedIn(files);
    this.own = this.sources.filter(
      (file) =>
        !isForeignPath(file) &&
        !isCopied(file) &&
        !this.isIgnored(file) &&
        !isLintConfig(file) &&
        !isGenerated(this.text(file)),
    );
    this.ownFiles = new Set(this.own);
    this.ownFolders = new Set(this.own.flatMap(foldersOf));
    for (const file of this.own) {
      for (const word of new Set(wordsOf(this.text(file)))) {
        const holders = this.filesByWord.get(word);
        if (holders) holders.push(file);
        else this.filesByWord.set(word, [file]);
      }
    }
  }

  /** A file's code, without the markup of a component. */
  text(file: string): string {
    return codeIn(file, this.files.get(file) ?? "");
  }

  isOwn(file: string): boolean {
    return this.ownFiles.has(file);
  }

  /** The folder of scripts that holds a file, or the file itself if it is a script or a tool's settings. */
  toolingAt(file: string): string | undefined {
    const isScript =
      this.text(file).startsWith("#!") || /(^|\/)([gG]ulpfile|Gruntfile|[^/]+\.conf(ig)?)\.\w+$/.test(file);
    return foldersOf(file).find((folder) => toolingFolder.test(folder)) ?? (isScript ? file : undefined);
  }

  /** The generated, vendored or ignored files that may have all these words. A folder of only such files is one entry. */
  foreign(words: readonly string[], accepts: (file: string) => boolean): string[] {
    const mayHaveWords = (text: string): boolean =>
      text === TOO_LARGE || words.every((word) => text.includes(word));
    const files = this.sources.filter(
      (file) => !this.ownFiles.has(file) && accepts(file) && mayHaveWords(this.text(file)),
    );
    return distinct(
      files.map((file) => foldersOf(file).find((folder) => !this.ownFolders.has(folder)) ?? file),
    );
  }

  /** The team's own files that have all these words. */
  containing(words: readonly string[]): string[] {
    const [rarest = this.own, ...others] = words
      .map((word) => this.filesByWord.get(word) ?? [])
      .sort((a, b) => a.length - b.length);
    const sets = others.map((files) => new Set(rarest.length > 0 ? files : []));
    return rarest.filter((file) => sets.every((set) => set.has(file)));
  }

  /** `question` must name all that the answer depends on, besides the file. */
  ask<Answer>(file: string, question: string, answer: () => Answer): Answer {
    return this.memo.remember(this.keyOf(file, question), answer);
  }

  /** Like `ask`, where one call answers for all the files that are new. */
  async askAll<Answer>(
    files: readonly string[],
    question: string,
    answer: (texts: Map<string, string>) => Promise<Map<string, Answer>>,
  ): Promise<Map<string, Answer | undefined>> {
    const unknown = files.filter((file) => !this.memo.has(this.keyOf(file, question)));
    const answers =
      unknown.length > 0 && (await answer(new Map(unknown.map((file) => [file, this.text(file)]))));
    return new Map(
      files.map((file) => [file, this.ask(file, question, () => (answers || undefined)?.get(file))]),
    );
  }

  private keyOf(file: string, question: string): string {
    const hash = this.hashes.get(file) ?? sha256(`${file}\0${this.text(file)}`).slice(0, 16);
    this.hashes.set(file, hash);
    return `${hash} ${question}`;
  }

  /** What `rule` would report with a selector, less what disable comments hide. */
  select(file: string, selector: string, rule: string): Violation[] {
    const lines = this.ask(file, sha256(rule + selector).slice(0, 12), () => {
      const parsed = this.parse(file);
      const found = parsed ? select(parsed, selector).map((node) => lineOf(parsed, node)) : [];
      return found.filter((line) => !isDisabled(parsed?.text ?? "", line, rule));
    });
    return lines.map((line) => ({ file, line }));
  }

  parse(file: string): ParsedFile | undefined {
    if (this.latest?.file !== file) this.latest = { file, parsed: parseFile(file, this.text(file)) };
    return this.latest.parsed;
  }

  /** The sites of each search. It goes file by file, so that only one syntax tree is in memory at a time. */
  sites(searches: readonly Search[]): Site[][] {
    const jobs = searches.map((search) => ({ ...search, ...compile(search.detector), sites: [] as Site[] }));
    const visits = jobs.flatMap((job) =>
      this.containing(job.detector.anchors)
        .filter(job.accepts)
        .map((file) => ({ file, job })),
    );
    for (const [file, here] of groupBy(visits, (visit) => visit.file)) {
      for (const { job } of here) {
        const found = this.ask(file, job.id, () => job.search(this.parse(file)));
        for (const [code, line] of found) job.sites.push({ file, code, line });
      }
    }
    return jobs.map(({ sites }) => sites.sort((a, b) => (a.file < b.file ? -1 : Number(a.file > b.file))));
  }
}

function compile({ constants, functions, lines, nodeTypes }: Detector): {
  id: string;
  search(file: ParsedFile | undefined): [code: string, line: number][];
} {
  const source = `${[...constants.declarations, ...functions].join("\n")}
    return (node, context) => { ${lines.join("\n")}\nreturn true; };`;
  let compiled: ((node: helpers.Node, context: helpers.Context) => boolean) | undefined;
  return {
    id: sha256(nodeTypes + source).slice(0, 12),
    search(file) {
      if (!file) return [];
      // The text is ours: whatever came from the repository is in it as a quoted string.
      const matches = (compiled ??= new Function(...Object.keys(helpers), source)(...Object.values(helpers)));
      const found = nodeTypes.flatMap((type) =>
        file.nodes(type).filter((node) => matches(node, file.context)),
      );
      return found.map((node) => [
        squeeze(
          file.text.slice(startOf(node), Math.min(endOf(node), startOf(node) + 100)).split("\n")[0] ?? "",
        ),
        lineOf(file, helpers.specifierOf(node) ?? node),
      ]);
    },
  };
}
