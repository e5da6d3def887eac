import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { json } from "node:stream/consumers";
import { formatterOf } from "../monster/fix/formatter.ts";
import type { FormattingJob } from "./keep-formatted.ts";

const { root, files } = (await json(process.stdin)) as FormattingJob;
const tracked = { root, packageOf: () => process.cwd() };
for (const { file, before } of files) {
  const place = path.join(root, file);
  const format = await formatterOf({ path: place, text: before, tracked, emitOptions: {} });
  const edited = await readFile(place, "utf8");
  const formatted = await format(edited);
  if (formatted !== edited) await writeFile(place, formatted);
}
