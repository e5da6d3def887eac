import path from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { chromiumPath, launchChromium } from "../../testing/browser.ts";
import { cli } from "../../testing/cli.ts";
import { createRepository } from "../../testing/repository.ts";
import { liveDays } from "../../testing/scripted-days.ts";
import { sixtyDays } from "../../testing/sixty-days.ts";

const MARKUP = `</script><img src=x onerror='document.title=1'> &amp; <b>src/${"long".repeat(30)}.js`;

const isSkipped = !chromiumPath && !process.env.CI;
if (isSkipped) console.warn("The report page's tests are skipped: Chromium is not on PATH.");

describe.skipIf(isSkipped)("the report page in Chromium", () => {
  let browser;
  beforeAll(async () => void (browser = await launchChromium()));
  afterAll(() => browser?.close());

  async function open(root, options = {}) {
    const url = pathToFileURL((await cli(root, ["report", "--json"])).json().page).href;
    const page = await browser.newPage({ offline: true, ...options });
    const trouble: string[] = [];
    page.on("pageerror", (error) => trouble.push(error.message));
    page.on("console", (message) => trouble.push(message.text()));
    page.on("request", (request) => request.url() !== url && trouble.push(request.url()));
    await page.goto(url);
    return { page, trouble };
  }

  test("says how to start when nothing has run", async () => {
    const { page, trouble } = await open(createRepository({ "a.js": "" }).root);
    expect(await page.innerText("main")).toContain("Nothing has run yet");
    expect(trouble).toEqual([]);
  });

  test("draws offline, fits a phone, follows dark mode, and keeps markup as text", async () => {
    const { root } = createRepository({ "a.js": "" });
    const script = (day, target) =>
      JSON.parse(
        JSON.stringify(sixtyDays(day, target)).replace(
          /eqeqeq|no-sync-read|@shop\/catalog|logger\.error/g,
          () => MARKUP,
        ),
      );
    const targets = [{ host: "local", repository: "acme/app", repository_id: "1" }];
    await liveDays({ gitDir: path.join(root, ".git/eslint-factory/store.git") }, script, {
      days: 3,
      targets,
    });
    const { page, trouble } = await open(root, { viewport: { width: 360, height: 740 } });

    for (const heading of ["Debt by rule", "Debt by owner", "Mined rules", "Open findings"]) {
      expect(await page.locator("section", { hasText: heading }).innerText()).toContain(MARKUP);
    }
    expect(await page.locator("img").count()).toBe(0);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);

    const drawings = () => page.$$eval("canvas", (all) => all.map((canvas) => canvas.toDataURL()));
    const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
    const [light, lightBackground] = [await drawings(), await background()];
    expect(new Set(light).size).toBe(4);
    await page.emulateMedia({ colorScheme: "dark" });
    await expect.poll(drawings, { timeout: 60_000 }).not.toEqual(light);
    expect(await background()).not.toBe(lightBackground);
    expect(trouble).toEqual([]);
  });
});
