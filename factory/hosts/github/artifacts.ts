import { unzipSync } from "fflate";
import type { Client } from "./client.ts";
import { absentOn } from "./errors.ts";
import type { GitHubRepository } from "./repository.ts";

/** Sixteen Claims, each with the largest patch and evidence, fit twice over. */
const MAX_BYTES = 64 * 2 ** 20;

/**
 * The files of a run's artifact, by name. Repository code may have made it, so one that is oversized or no
 * zip counts as absent, like one that has expired. A read that fails throws.
 */
export async function readArtifact(
  { octokit }: Client,
  { at }: GitHubRepository,
  runId: string,
  name: string,
): Promise<Record<string, Uint8Array> | undefined> {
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
  let room = MAX_BYTES;
  try {
    return (
      download &&
      unzipSync(new Uint8Array(download.data as ArrayBuffer), {
        filter: ({ originalSize }) => (room -= originalSize) >= 0,
      })
    );
  } catch {
    return undefined;
  }
}
