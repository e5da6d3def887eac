export const isScriptFile = (file: string): boolean => /\.[cm]?[jt]sx?$/.test(file);
export const isTypeScriptFile = (file: string): boolean => /\.[cm]?tsx?$/.test(file);
export const isDeclarationFile = (file: string): boolean => /\.d\.[cm]?ts$/.test(file);
