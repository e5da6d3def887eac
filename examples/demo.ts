import { spawnSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import path from "node:path";
import { packageFile } from "../checkout/package-files.ts";
import { cliPath } from "../testing/cli.ts";
import { openTestRepository } from "../testing/repository.ts";
import { addDebt } from "./shop-debt.ts";
import { buildShop } from "./shop.ts";

const root = packageFile(".demo");
rmSync(root, { recursive: true, force: true });
mkdirSync(root);
symlinkSync(packageFile("node_modules"), path.join(root, "node_modules"), "junction");

const repository = openTestRepository(root);
repository.git("init", "--quiet", "--initial-branch=main");
buildShop(repository);
addDebt(repository);
console.log("Built a small, made-up repository in .demo. Running one factory day on it.\n");

const { status } = spawnSync(process.execPath, [cliPath, "-C", root, "run"], { stdio: "inherit" });
console.log(
  "\nTo type those commands for the example, write `node dist/eslint-factory.js -C .demo` for `eslint-factory`.",
);
process.exitCode = status ?? 2;
