import { existsSync } from "node:fs";
import path from "node:path";
import { ruleOf, type Diagnostic, type Scan } from "../../../checkout/scan/result.ts";
import { Packages, type Package } from "../../../checkout/scan/scope/packages.ts";

const leavesOf = (value: unknown): unknown[] =>
  value && typeof value === "object" ? Object.values(value).flatMap(leavesOf) : [value];

/** Whether it offers files from a folder, such as `dist`, that does not exist. */
function isUnbuilt({ folder, manifest: { main, types, exports } }: Package): boolean {
  const tops = leavesOf([main, types, exports]).flatMap(
    (entry) => /^(?:\.\/)?(\w[^/*]*)\//.exec(String(entry))?.[1] ?? [],
  );
  return tops.some((top) => !existsSync(path.join(folder, top)));
}

/** The findings that may only exist because a package of the workspace was installed and not built. */
export async function dueToUnbuilt(
  root: string,
  { rules }: Scan,
  findings: readonly Diagnostic[],
): Promise<Diagnostic[]> {
  const needsTypes = (finding: Diagnostic): boolean => rules[ruleOf(finding)]?.needsTypes === true;
  const suspects = findings.filter(
    (one) => needsTypes(one) || /\/(no-unresolved|no-missing-(import|require)|extensions)$/.test(ruleOf(one)),
  );
  if (suspects.length === 0) return [];
  const packages = new Packages(root);
  const all = await Promise.all((await packages.foldersWith("package.json")).map((one) => packages.at(one)));
  const unbuilt = all.flatMap((one) => (one && isUnbuilt(one) ? String(one.manifest.name) : []));

  const due: Diagnostic[] = [];
  for (const finding of unbuilt.length > 0 ? suspects : []) {
    const { manifest = {} } = (await packages.nearest(path.join(root, path.dirname(finding.file)))) ?? {};
    const used = { ...manifest.dependencies, ...manifest.devDependencies, ...manifest.peerDependencies };
    if (unbuilt.some((name) => name in used && (needsTypes(finding) || finding.message.includes(name))))
      due.push(finding);
  }
  return due;
}
