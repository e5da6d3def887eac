const protectedFolders = new Set([".git", ".github", ".husky", ".yarn", ".circleci", "node_modules"]);
const protectedFiles =
  /^(\.git(modules|attributes|ignore)|\.gitlab-ci\.yml|codeowners|\.npmrc|\.yarnrc(\.yml)?|\.pnp\..*|\.env(\..*)?|package-lock\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-lock\.yaml|bun\.lockb?)$/;

/** No pull request may touch what decides who reviews, what CI runs or what gets installed. */
export function isProtectedPath(file: string): boolean {
  // Lower case, because the file systems of macOS and Windows would treat both spellings as one.
  const parts = file.toLowerCase().split(/[/\\]/);
  return parts.some((part) => protectedFolders.has(part)) || protectedFiles.test(parts.at(-1) ?? "");
}
