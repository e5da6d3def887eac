import { unzipSync } from "fflate";
import type { Client } from "./client.ts";
import { absentOn } from "./errors.ts";
import type { GitHubRepository } from "./repository.ts";

/** Sixteen Claims, each with the largest patch and evidence, fit twice over. */
const MAX_BYTES = 64 * 2 ** 20;

/**
 * One JSON file of a run's artifact. Repository code may have written it, so anything missing, expired,
 * oversized or malformed is undefined. A read that fails throws.
 */
export async function readArtifactJson(
  { octokit }: Client,
  { at }: GitHubRepository,
  runId: string,
  name: string,
  file: string,
): Promise<unknown> {
  const { actions } = octokit.rest;
  const { data } = await actions.listWorkflowRunArtifacts({ ...at, run_id: Number(runId), name });
  const artifact = data.artifacts.find(
    ({ expired, size_in_bytes }) => !expired && size_in_bytes <= MAX_BYTES,
  );
  const download =
    artifact &&
    (await actions
      .downloadArtifact({ ...at, artifact_id: artifact.id, archive_format: "zip" })
      .catch(absentOn(410)));
  if (!download) return undefined;
  try {
    const files = unzipSync(new Uint8Array(download.data as ArrayBuffer), {
      filter: (entry) => entry.name === file && entry.originalSize <= MAX_BYTES,
    });
    return JSON.parse(new TextDecoder().decode(files[file]));
  } catch {
    return undefined;
  }
}
