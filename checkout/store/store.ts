/** A git repository that holds the ledger and memory. */
export interface GitStore {
  /** A bare repository on this machine. It is created by the first write. */
  gitDir: string;
  /** When set, the remote holds the data and `gitDir` is only a cache. `env` carries its credentials to git. */
  remote?: { url: string; env: NodeJS.ProcessEnv };
}
