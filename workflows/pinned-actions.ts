import gte from "semver/functions/gte.js";

/** Each commit is the one that the release's tag names in the action's own repository. */
const pins = {
  "actions/cache": { release: "v5.0.5", commit: "27d5ce7f107fe9357f9df03efb73ab90386fccae" },
  "actions/checkout": { release: "v7.0.1", commit: "3d3c42e5aac5ba805825da76410c181273ba90b1" },
  "actions/download-artifact": { release: "v8.0.1", commit: "3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c" },
  "actions/setup-node": { release: "v7.0.0", commit: "820762786026740c76f36085b0efc47a31fe5020" },
  "actions/upload-artifact": { release: "v7.0.0", commit: "bbbca2ddaa5d8feaa63e36b76fdaad77386f024f" },
};

export const pinned = (action: keyof typeof pins): string => `${action}@${pins[action].commit}`;

export function releaseOf(uses: string): string | undefined {
  return Object.values(pins).find(({ commit }) => uses.endsWith(commit))?.release;
}

const pinLine = /(?<=uses: )(actions\/[\w-]+)@[0-9a-f]{40} +# (v\d+\.\d+\.\d+)/g;

/** Takes from the present lock file each pin that is no older than ours, as when Dependabot has raised it. */
export function withRaisedPins(lock: string, present: string): string {
  const theirs = [...present.matchAll(pinLine)];
  return lock.replace(pinLine, (ours, action: string, release: string) => {
    const raised = theirs.find(([, name, other = ""]) => name === action && gte(other, release));
    return raised?.[0] ?? ours;
  });
}
