import path from "node:path";
import type { Installation } from "../checkout/install.ts";
import { settingsPath } from "../checkout/settings.ts";
import { readTextIfPresent } from "../checkout/text-file.ts";
import type { Settings } from "../plans/settings/settings.ts";

export function describeInstallation({ directory, command, provide }: Installation): string {
  const place = directory === "." ? "" : ` in ${directory}`;
  const version = provide
    ? `, with ${provide.replace("@", " ")}. For another version, set "packageManager" in package.json`
    : "";
  return `Workers install${place} by \`${command.join(" ")}\`${version}.`;
}

/** A step for the maintainer, if registry settings read variables that the install step would lack. */
export async function missingInstallSecrets(
  root: string,
  installations: readonly Installation[],
  { actions }: Settings,
): Promise<string[]> {
  const files = installations.flatMap(({ directory }) =>
    [".npmrc", ".yarnrc.yml"].map((file) => readTextIfPresent(path.join(root, directory, file))),
  );
  const used = (await Promise.all(files)).join("\n").matchAll(/^[^#;\n]*(?:auth|password).*\$\{(\w+)/gim);
  const missing = [...new Set([...used].map(([, name = ""]) => name))].filter(
    (name) => !actions?.["install-secrets"]?.includes(name),
  );
  if (missing.length === 0) return [];
  return [
    `If the install needs ${missing.join(" and ")}, store it as an Actions secret, list it under "actions.install-secrets" in ${settingsPath}, and compile.`,
  ];
}
