import { describe, expect, test } from "vitest";
import { createRepository } from "../testing/repository.ts";
import { parseOwners, readOwners } from "./owners.ts";

describe("parseOwners", () => {
  test.each([
    ["*", "a/.hidden/b.js", true],
    ["*.ts", "src/deep/a.ts", true],
    ["*.ts", "src/a.tsx", false],
    ["lib", "packages/a/lib/b.js", true],
    ["lib/", "packages/a/lib/b.js", true],
    ["lib/", "packages/lib", false],
    ["/lib/", "packages/lib/b.js", false],
    ["src/lib", "packages/src/lib/b.js", false],
    ["src/*", "src/a.js", true],
    ["src/*", "src/deep/a.js", false],
    ["/*", "src/a.js", false],
    ["src/**", "src/deep/a.js", true],
    ["**/fixtures", "a/b/fixtures/c/d.js", true],
    ["/packages/*/src/", "packages/a/src/deep/b.js", true],
    ["a?.js", "ab.js", true],
    ["/Src/", "src/a.js", false],
    ["/my\\ folder/", "my folder/a.js", true],
    ["/app/(shop)/\\[id\\]/", "app/(shop)/[id]/page.tsx", true],
    ["/routes/+page.ts", "routes/+page.ts", true],
    ["/packages/@acme/", "packages/@acme/a.js", true],
    ["/日本語/", "日本語/a.js", true],
    ["*.{js,ts}", "a.js", false],
    ["*.[jt]s", "a.js", false],
    ["!a.js", "b.js", false],
  ])("%s on %s: %s", (pattern, file, owned) => {
    expect(parseOwners(`${pattern} @team`)(file)).toBe(owned ? "@team" : "");
  });

  test("the last match wins, also when it names nobody", () => {
    const ownerOf = parseOwners("* @all\n/src/ @core # the engine\n/src/vendor/\n/src/ not-an-owner\n");
    expect(["a.js", "src/a.js", "src/vendor/a.js"].map(ownerOf)).toEqual(["@all", "@core", ""]);
  });

  test("the order and case of owners do not matter", () => {
    const ownerOf = parseOwners("a.js @Zed\t@acme/web dev@example.com\nb.js dev@example.com @acme/web @zed");
    expect(ownerOf("a.js")).toBe("@acme/web @zed dev@example.com");
    expect(ownerOf("b.js")).toBe(ownerOf("a.js"));
  });
});

test("reads the first committed CODEOWNERS, with a byte order mark and CRLF", async () => {
  const repository = createRepository({ "a.js": "" });
  expect((await readOwners(repository.root, "HEAD"))("a.js")).toBe("");

  repository.commit("Add owners", { CODEOWNERS: "* @root", ".github/CODEOWNERS": "\uFEFFa.js @github\r\n" });
  repository.write({ ".github/CODEOWNERS": "* @uncommitted" });
  expect(["a.js", "b.js"].map(await readOwners(repository.root, "HEAD"))).toEqual(["@github", ""]);
});
