import { symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { createRepository } from "../testing/repository.ts";
import { embedScript } from "../workflows/evaluator/embedded.ts";
import { evaluate } from "./results.ts";
import { scriptOf } from "../workflows/evaluator/script.ts";

test("only a small, regular UTF-8 Bash file of the repository is compiled in", async () => {
  const { root } = createRepository({
    "good.sh": "#!/bin/bash\n",
    "large.sh": `#!/bin/bash\n${"#".repeat(65_536)}`,
    "posix.sh": "#!/bin/sh\n",
    "broken.sh": "#!/bin/bash\nif\n",
    "../outside.sh": "#!/bin/bash\n",
  });
  symlinkSync("good.sh", path.join(root, "link.sh"));
  writeFileSync(path.join(root, "wide.sh"), Buffer.from("\uFEFF#!/bin/bash\n", "utf16le"));

  expect(await embedScript(root, "good.sh")).toMatchObject({ ESLINT_FACTORY_EVALUATOR_PATH: "good.sh" });
  const refusals = {
    "large.sh": "larger than",
    "posix.sh": "does not begin",
    "broken.sh": "syntax error",
    "../outside.sh": "outside the repository",
    "link.sh": "not a regular file",
    "wide.sh": "not UTF-8",
    "absent.sh": "does not exist",
  };
  for (const [file, why] of Object.entries(refusals))
    await expect(embedScript(root, file)).rejects.toThrow(why);
});

test.each([
  ["exit 3", "exit 3"],
  ["echo fine", "did not print JSON"],
  ["echo {}", "broke its contract"],
])("an evaluator that does `%s` gives an error, and no observation", async (body, why) => {
  const result = await evaluate(scriptOf(`#!/bin/bash\n${body}\n`), {} as never);
  expect(result).toMatchObject({ status: "error", value: null, error: expect.stringContaining(why) });
  expect(result.observation).toBeUndefined();
});
