import picomatch from "picomatch";

export function ruleMatcher(patterns: readonly string[] = []): (rule: string) => boolean {
  return picomatch([...patterns], { bash: true });
}
