import { digest } from "../../plans/canonical-json.ts";
import { sha256 } from "../../plans/hash.ts";

export function workId({ graph_id, node_key }: { graph_id: string; node_key: string }): string {
  return digest({ graph_id, node_key });
}

/** A finished Work never runs again, so a retry is a new Work with a numbered key. */
export const retryKey = (nodeKey: string, retry: number): string =>
  retry > 0 ? `${nodeKey}:retry-${retry}` : nodeKey;

export const originalKey = (nodeKey: string): string => nodeKey.replace(/:retry-\d+$/, "");

export function claimId(requestId: string, ordinal: number): string {
  return `c_${sha256(requestId)}_${ordinal}`;
}

export function dispatchId(requestId: string, ordinal: number): string {
  return `d_${sha256(requestId)}_${ordinal}`;
}

export function commitId(previous: string | undefined, requestId: string): string {
  return `q_${sha256(previous === undefined ? requestId : `${previous}\n${requestId}`)}`;
}

/** Enough of an id to recognise it by. Commands accept a Work id in this form. */
export function shortId(id: string): string {
  return id.replace(/([0-9a-f]{12})[0-9a-f]{52}/, "$1");
}
