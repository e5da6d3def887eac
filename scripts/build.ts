import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { licenceNotices } from "./notices.ts";

const root = path.resolve(import.meta.dirname, "..");
const manifest = JSON.parse(readFileSync(path.join(root, "package.json"), "utf8")) as {
  dependencies: Record<string, string>;
};

/** Every `NAME.child.ts` runs as its own process or thread, so each is an entry point. */
const children = ["checkout", "workers", "factory", "cli"].flatMap((folder) =>
  readdirSync(path.join(root, folder), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".child.ts"))
    .map((file) => ({ in: path.join(folder, file), out: path.basename(file, ".ts") })),
);

rmSync(path.join(root, "dist"), { recursive: true, force: true });
const common = { absWorkingDir: root, bundle: true, metafile: true, logLevel: "warning" } as const;
const command = build({
  ...common,
  entryPoints: [{ in: "cli/main.ts", out: "eslint-factory" }, { in: "cli/api.ts", out: "api" }, ...children],
  outdir: "dist",
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  // Everything else is bundled: start-up is faster and users install a handful of packages.
  // TypeBox is installed only because the API's declarations mention it.
  external: Object.keys(manifest.dependencies).filter((name) => name !== "@sinclair/typebox"),
  // Bundled CommonJS libraries expect these two.
  define: { __filename: "import.meta.filename" },
  banner: {
    js: 'import { createRequire as createBundleRequire } from "node:module"; const require = createBundleRequire(import.meta.url);',
  },
});

/** These two are pasted whole into other files, so they share no chunk with the command. */
const evaluator = build({
  ...common,
  entryPoints: ["graders/evaluator/main.ts"],
  outfile: "dist/evaluator.js",
  format: "esm",
  platform: "node",
  target: "node20.19",
});
const pageScript = build({
  ...common,
  entryPoints: ["graders/report/browser/charts.ts"],
  outfile: "dist/report-charts.js",
  format: "iife",
  target: "es2022",
  minify: true,
});

const metafiles = (await Promise.all([command, evaluator, pageScript])).map(({ metafile }) => metafile);
writeFileSync(path.join(root, "dist/THIRD-PARTY-NOTICES.txt"), licenceNotices(root, metafiles));

// npm publishes no lockfile, and the compiled workflows install our dependencies from this one.
copyFileSync(path.join(root, "package-lock.json"), path.join(root, "dist/lockfile.json"));
