/** A git repository that holds the ledger and memory. */
export interface GitStore {
  /** A bare repository on this machine. It is created by the first write. */
  gitDir: string;
  /** When set, this is the authority and `gitDir` only a cache of it. `env` carries its credentials to git. */
  remote?: { url: string; env: NodeJS.ProcessEnv };
}
