import { createRequire } from "node:module";
import { compilerPath, type Project } from "./project.ts";

interface ParserOptions {
  filePath?: string;
  project?: unknown;
  projectService?: unknown;
}
type Parse = (code: unknown, options: ParserOptions) => unknown;

const parserModule = /@typescript-eslint[\\/]typescript-estree[\\/]dist[\\/]parser\.js$/;

/**
 * Has typed rules use our program. The parser's own would double the memory, and would start a new checker for
 * every edited file. Call it once the config has loaded the parser.
 * The result tells whether any file has been linted with types so far.
 */
export function shareProgram(projectOf: (file: string) => Project | undefined): () => boolean {
  let wantsTypes = false;
  for (const [name, module] of Object.entries(createRequire(import.meta.url).cache)) {
    const exports = module?.exports as { parseAndGenerateServices?: Parse };
    const parse = parserModule.test(name) && exports.parseAndGenerateServices;
    if (!parse) continue;
    const ts: unknown = createRequire(name)("typescript");
    const sharing: Parse = (code, options) => {
      const { filePath = "", project, projectService } = options;
      wantsTypes ||= Boolean(project || projectService);
      const ours = project || projectService ? projectOf(filePath) : undefined;
      const program = ours && ours.ts === ts ? ours.program : undefined;
      if (program?.getSourceFile(compilerPath(filePath))?.text !== code) return parse(code, options);
      const provided = { ...options, programs: [program], project: null, projectService: false };
      return parse(code, provided);
    };
    exports.parseAndGenerateServices = sharing;
  }
  return () => wantsTypes;
}
