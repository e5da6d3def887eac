import { readdirSync, readFileSync } from "node:fs";
import { packageFile } from "../checkout/package-files.ts";

export interface CodeBlock {
  page: string;
  language: string;
  title?: string;
  code: string;
}

export function manualPages(): [page: string, text: string][] {
  const pages = readdirSync(packageFile("docs")).filter((name) => name.endsWith(".md"));
  return ["README.md", ...pages.map((name) => `docs/${name}`)].map((page) => [
    page,
    readFileSync(packageFile(page), "utf8"),
  ]);
}

export function codeBlocks(): CodeBlock[] {
  return manualPages().flatMap(([page, text]) =>
    [...text.matchAll(/^```(\w+)(?: title="(.*)")?\n([^]*?)^```/gm)].map(
      ([, language = "", title, code = ""]) => ({ page, language, title, code }),
    ),
  );
}
