import { expect, test } from "vitest";
import { createRepository } from "../testing/repository.ts";
import { planInstallations } from "./install.ts";

const npmCi = "npm ci --no-audit --no-fund";
const npmInstall = "npm install --no-package-lock --no-audit --no-fund";
const manifest = (fields) => ({ "package.json": JSON.stringify(fields) });

test.each([
  [{ "package-lock.json": "" }, ["."], { ".": npmCi }],
  [manifest({}), ["."], { ".": npmInstall }],
  [{ "pnpm-lock.yaml": "", "package-lock.json": "" }, ["."], { ".": "pnpm install --frozen-lockfile" }],
  [
    { ...manifest({ packageManager: "npm@11.0.0" }), "yarn.lock": "", "package-lock.json": "" },
    ["."],
    { ".": npmCi },
  ],
  [{ "yarn.lock": "" }, ["."], { ".": "yarn install --frozen-lockfile --ignore-engines" }],
  [
    { ...manifest({ packageManager: "yarn@4.5.0" }), "yarn.lock": "" },
    ["."],
    { ".": "yarn install --immutable" },
  ],
  [{ "package-lock.json": "", "a/package.json": "{}", "b/package.json": "{}" }, ["a", "b"], { ".": npmCi }],
  [{ ...manifest({ workspaces: ["a"] }), "a/package.json": "{}" }, ["a"], { ".": npmInstall }],
  [{ "a/package-lock.json": "", "b/package.json": "{}" }, ["a/src", "b"], { a: npmCi, b: npmInstall }],
  [{ "a.js": "" }, ["."], {}],
])("installs %j for the lint roots %j", async (files, roots, expected) => {
  const repo = createRepository(undefined, { installed: false });
  repo.write(files);
  const installations = await planInstallations(repo.root, roots);
  expect(
    Object.fromEntries(installations.map(({ directory, command }) => [directory, command.join(" ")])),
  ).toEqual(expected);
});
