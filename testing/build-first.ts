/** Tests run the built CLI and its child processes, so they must never see a stale build. */
export default async function buildFirst(): Promise<void> {
  await import("../scripts/build.ts");
}
