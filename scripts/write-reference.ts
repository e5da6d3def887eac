import { writeFile } from "node:fs/promises";
import { packageFile } from "../checkout/package-files.ts";
import { referenceFiles } from "./reference.ts";

for (const [file, content] of await referenceFiles()) await writeFile(packageFile(file), content);
