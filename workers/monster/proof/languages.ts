import { createRequire } from "node:module";
import path from "node:path";
import { createScanner } from "jsonc-parser";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import type * as Svelte from "svelte/compiler";
import type * as Vue from "vue/compiler-sfc";
import { parseAllDocuments } from "yaml";
import { isScriptFile } from "../../../checkout/source-files.ts";
import { styleTokens } from "./style-sheet.ts";

/** What a file compiles to: scripts, which are compared as programs, and the rest, which must be identical. */
export interface Parts {
  scripts: { extension: string; text: string }[];
  rest: unknown;
}

const languages: Record<string, (text: string, file: string) => Parts> = {
  ".vue": vue,
  ".svelte": svelte,
  ".md": markdown,
  ".json": json,
  ".jsonc": json,
  ".yml": yaml,
  ".yaml": yaml,
};

/** Throws if the text does not compile. Of an unknown language, only the same text is the same program. */
export function partsOf(file: string, text: string): Parts {
  const extension = path.extname(file);
  if (isScriptFile(file)) return { scripts: [{ extension, text }], rest: "" };
  return languages[extension]?.(text, file) ?? { scripts: [], rest: text };
}

function vue(text: string, filename: string): Parts {
  const compiler = createRequire(filename)("vue/compiler-sfc") as typeof Vue;
  // The parser caches by text, and compiling changes what it returned.
  compiler.parseCache?.clear();
  const { descriptor, errors } = compiler.parse(text, { filename, sourceMap: false });
  if (errors.length > 0) throw errors[0];
  const { script, scriptSetup, template, styles, customBlocks } = descriptor;
  const common = { id: "proof", sourceMap: false };
  const compilerOptions = { comments: false, hoistStatic: false, sourceMap: false };
  const texts: string[] = [];
  if (script || scriptSetup) {
    const options = { ...common, inlineTemplate: true, templateOptions: { compilerOptions } };
    texts.push(compiler.compileScript(descriptor, options).content);
  }
  if (template && !scriptSetup) {
    const { content: source, lang: preprocessLang } = template;
    const compiled = compiler.compileTemplate({
      ...common,
      filename,
      source,
      preprocessLang,
      compilerOptions,
    });
    if (compiled.errors.length > 0) throw compiled.errors[0];
    texts.push(compiled.code);
  }
  const extension = `.${(scriptSetup ?? script)?.lang ?? "js"}`;
  return {
    scripts: texts.map((code) => ({ extension, text: code })),
    rest: [
      [template, script, scriptSetup].map((block) => block?.attrs),
      styles.map(({ attrs, content, lang }) => [attrs, styleTokens(content, lang)]),
      customBlocks.map(({ type, attrs, content }) => [type, attrs, content.trim()]),
    ],
  };
}

function svelte(text: string, filename: string): Parts {
  const compiler = createRequire(filename)("svelte/compiler") as typeof Svelte;
  const { js, css } = compiler.compile(text, { filename, cssHash: () => "proof" });
  return { scripts: [{ extension: ".js", text: js.code }], rest: css && styleTokens(css.code) };
}

function markdown(text: string): Parts {
  const scripts: Parts["scripts"] = [];
  const tree = fromMarkdown(text, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] });
  const rest = JSON.stringify(tree, (key, node) => {
    if (key === "position") return undefined;
    const extension = `.${String(node?.lang).replace("javascript", "js").replace("typescript", "ts")}`;
    if (node?.type !== "code" || !isScriptFile(extension)) return node;
    scripts.push({ extension, text: node.value });
    return { ...node, value: "" };
  });
  return { scripts, rest };
}

/** The tokens, since parsing would hide the order of numeric keys, repeated keys and long numbers. */
function json(text: string): Parts {
  const scanner = createScanner(text, true);
  const tokens: string[] = [];
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan())
    tokens.push(text.slice(scanner.getTokenOffset(), scanner.getPosition()));
  return { scripts: [], rest: tokens };
}

/** Read as both versions, which disagree on whether an unquoted `no` is text. */
function yaml(text: string): Parts {
  const rest = (["1.1", "1.2"] as const).flatMap((version) =>
    parseAllDocuments(text, { version }).map((document) => {
      if (document.errors.length > 0) throw document.errors[0];
      return document.toJS();
    }),
  );
  return { scripts: [], rest };
}
