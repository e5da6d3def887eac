import { existsSync } from "node:fs";
import path from "node:path";
import { chromium, type Browser } from "playwright-core";

export const chromiumPath = (process.env.PATH ?? "")
  .split(path.delimiter)
  .flatMap((folder) =>
    ["chromium", "chromium-browser", "google-chrome"].map((name) => path.join(folder, name)),
  )
  .find(existsSync);

export function launchChromium(): Promise<Browser> {
  if (!chromiumPath) throw new Error("Chromium is not on PATH. On Debian: apt-get install chromium");
  return chromium.launch({ executablePath: chromiumPath, args: ["--disable-gpu", "--disable-quic"] });
}
