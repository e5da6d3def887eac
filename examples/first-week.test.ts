import { mkdtempSync, symlinkSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { cliPath } from "../testing/cli.ts";
import { codeBlocks } from "../testing/docs.ts";
import { createRepository } from "../testing/repository.ts";
import { addDebt } from "./shop-debt.ts";
import { buildShop } from "./shop.ts";

const stepsOn = (name) =>
  codeBlocks()
    .filter(({ page, language }) => page === name && language === "console")
    .flatMap(({ code }) => code.split(/^\$ /m).slice(1));

const outputLine = /^ +(\d+) {2}(?:pull request|(?:closed )?issue|discussion) +(.*)/gm;

test("the walkthrough's commands print what it shows", async () => {
  const shop = createRepository();
  buildShop(shop);
  addDebt(shop);
  shop.git("config", "user.name", "Maintainer");
  shop.git("config", "user.email", "maintainer@example.invalid");
  const bin = mkdtempSync(path.join(os.tmpdir(), "bin-"));
  symlinkSync(cliPath, path.join(bin, "eslint-factory"));
  const env = { PATH: `${bin}${path.delimiter}${process.env.PATH}` };

  // Outputs are numbered in the order in which their workers happen to finish.
  const numbers = new Map();
  const renumbered = (text) =>
    text.replace(
      /(?<=^ +|show |apply |dismiss |Dismissed )\d+(?= {2}[pcid](?:ull|los|ssue|isc)|:|$)/gm,
      (n) => numbers.get(n) ?? n,
    );

  for (const step of stepsOn("docs/first-week.md")) {
    const [command, ...lines] = step.split("\n");
    const { stdout, stderr, exitCode } = await execa(renumbered(command), {
      cwd: shop.root,
      env,
      shell: true,
      reject: false,
    });
    expect(exitCode, `${command}\n${stderr}`).toBe(command.endsWith("check") ? 1 : 0);
    for (const [, number, title] of step.matchAll(outputLine))
      numbers.set(number, [...stdout.matchAll(outputLine)].find((line) => line[2] === title)?.[1]);
    for (const part of renumbered(lines.join("\n")).split(/[\n…]/)) expect(stdout, command).toContain(part);
  }
});

test("the README shows only output of the walkthrough", () => {
  const shown = stepsOn("README.md");
  expect(shown.length).toBeGreaterThan(0);
  expect(stepsOn("docs/first-week.md")).toEqual(expect.arrayContaining(shown));
});
