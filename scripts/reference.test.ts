import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { packageFile } from "../checkout/package-files.ts";
import { parseSettings } from "../plans/settings/parse.ts";
import { Settings } from "../plans/settings/settings.ts";
import { AwSettings } from "../plans/settings/work-queue.ts";
import { codeBlocks, manualPages } from "../testing/docs.ts";
import { referenceFiles } from "./reference.ts";

test("the schemas and reference pages are current; if not, npm run reference", async () => {
  for (const [file, content] of await referenceFiles())
    expect(readFileSync(packageFile(file), "utf8"), file).toBe(content);
});

test("every settings example in the docs is accepted", () => {
  const examples = codeBlocks().flatMap(({ page, language, code }) => {
    const [key] = language.startsWith("json") ? Object.keys(parse(code) ?? {}) : [];
    const schema = [Settings, AwSettings].find(({ properties }) => key !== "version" && key in properties);
    return schema ? [() => parseSettings(page, code, schema)] : [];
  });
  expect(examples.length).toBeGreaterThan(8);
  for (const example of examples) expect(example).not.toThrow();
});

test("every link between pages leads somewhere", () => {
  const slug = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const broken = manualPages().flatMap(([page, text]) =>
    [...text.matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([\w-]+))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = packageFile(file ? path.posix.join(path.posix.dirname(page), file) : page);
      const headings = () =>
        [...readFileSync(target, "utf8").matchAll(/^#+ (.*)/gm)].map(([, heading]) => slug(heading));
      return existsSync(target) && (!anchor || headings().includes(anchor)) ? [] : [`${page}: ${link}`];
    }),
  );
  expect(broken).toEqual([]);
});
