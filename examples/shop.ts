import type { Files, TestRepository } from "../testing/repository.ts";

// A made-up repository. Its history and its faults are there to give each worker something to find.

const config = `import js from "@eslint/js";
import noSyncRead from "./eslint-rules/no-sync-read.js";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: { console: "readonly", process: "readonly" } },
    plugins: { local: { rules: { "no-sync-read": noSyncRead } } },
    rules: {
      eqeqeq: "warn",
      "no-param-reassign": "warn",
      "prefer-const": "warn",
      "local/no-sync-read": "error",
    },
  },
];
`;

/** It forgets that a call can have no arguments, and that `fs` can be someone's own variable. */
const rule = `export default {
  meta: {
    type: "problem",
    docs: { description: "Disallow blocking reads, except of JSON settings" },
    messages: { blocking: "fs.readFileSync blocks the server. Use fs.promises.readFile." },
    schema: [],
  },
  create(context) {
    return {
      CallExpression(node) {
        const { callee } = node;
        if (callee.type !== "MemberExpression") return;
        if (callee.object.name !== "fs" || callee.property.name !== "readFileSync") return;
        if (String(node.arguments[0].value).endsWith(".json")) return;
        context.report({ node, messageId: "blocking" });
      },
    };
  },
};
`;

const ruleTest = `import { RuleTester } from "eslint";
import rule from "./no-sync-read.js";

new RuleTester().run("no-sync-read", rule, {
  valid: [
    'import fs from "node:fs"; await fs.promises.readFile("orders.csv");',
    'import fs from "node:fs"; fs.readFileSync("settings.json");',
  ],
  invalid: [{ code: 'import fs from "node:fs"; fs.readFileSync("orders.csv");', errors: [{ messageId: "blocking" }] }],
});
`;

const logger = `export const logger = {
  error(...details) {
    process.stderr.write(\`\${JSON.stringify({ level: "error", details })}\\n\`);
  },
};
`;

const pricing = `export function total(lines, discount) {
  let sum = lines.reduce((amount, line) => amount + line.price * line.count, 0);
  if (discount == 0) return sum;
  if (discount > 1) discount = discount / 100;
  let saved = sum * discount;
  return sum - saved;
}

export function shipping(country, weight) {
  let base = country == "NL" ? 400 : 900;
  if (weight < 1) weight = 1;
  return base * weight;
}
`;

function service(name: string, log: "console" | "logger"): Files {
  const header = log === "logger" ? 'import { logger } from "./logger.js";\n\n' : "";
  const source = `${header}export async function load(store, id) {
  try {
    return await store.get("${name}", id);
  } catch (error) {
    ${log}.error("could not load ${name}", id, error);
    return undefined;
  }
}

export async function save(store, record) {
  try {
    await store.put("${name}", record);
  } catch (error) {
    ${log}.error("could not save ${name}", error);
    throw error;
  }
}
`;
  return { [`src/${name}.js`]: source };
}

export function buildShop(repository: TestRepository): void {
  const services = ["orders", "carts", "invoices", "customers", "stock"];
  let day = 0;
  const commit = (message: string, files: Files): string =>
    repository.commit(message, files, new Date(Date.UTC(2026, 8, (day += 3), 12)).toISOString());

  commit("Start the shop", {
    "README.md": "# Shop\n\nThis repository is made up. It exists to show what eslint-factory does.\n",
    "package.json": `${JSON.stringify({ name: "shop", private: true, type: "module", scripts: { test: "node --test" } }, null, 2)}\n`,
    ".gitignore": "node_modules\n",
    "eslint.config.js": config,
    "eslint-rules/no-sync-read.js": rule,
    "eslint-rules/no-sync-read.test.js": ruleTest,
    "src/pricing.js": pricing,
    ...Object.assign({}, ...services.map((name) => service(name, "console"))),
  });
  commit("Add a structured logger", { "src/logger.js": logger });
  for (const name of services)
    commit(`Fix ${name} errors missing from the log search`, service(name, "logger"));
  commit("Add refunds", service("refunds", "console"));
}
