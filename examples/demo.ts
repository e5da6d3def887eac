import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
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
repository.git("config", "user.name", "Maintainer");
repository.git("config", "user.email", "maintainer@example.invalid");
buildShop(repository);
addDebt(repository);
console.log("Built a small, made-up repository in .demo.");
if (process.argv.includes("--build-only")) process.exit();

/** Shows a command as if it were typed, and stops the demo unless it exits as expected. */
function show(command: string, expected = 0): void {
  console.log(`\n$ eslint-factory ${command}`);
  const { status } = spawnSync(process.execPath, [cliPath, "-C", root, ...command.split(" ")], {
    stdio: "inherit",
  });
  if (status !== expected) throw new Error(`eslint-factory ${command} exited with ${status}.`);
}

show("fix");
repository.git("merge", "--quiet", "eslint-factory/fix");

console.log("\nMerged that branch, and added a line with `==` to src/pricing.js.");
appendFileSync(path.join(root, "src/pricing.js"), "export const isFree = (price) => price == 0;\n");
show("check --base main", 1);
repository.git("restore", "src");

show("run");
console.log(
  "\nTo type those commands for the example, write `node dist/eslint-factory.js -C .demo` for `eslint-factory`.",
);
