/** A file's text as laws and repairs take it, and the way back to the form in which it was saved. */
export interface SavedText {
  text: string;
  save(text: string): string;
}

/** The text has no byte order mark. Lines that all end in a lone CR end in LF, which keeps every offset. */
export function openText(saved: string): SavedText {
  const bom = saved.startsWith("\uFEFF") ? "\uFEFF" : "";
  const text = saved.slice(bom.length);
  if (text.includes("\n") || !text.includes("\r")) return { text, save: (edited) => bom + edited };
  return { text: text.replaceAll("\r", "\n"), save: (edited) => bom + edited.replaceAll(/\r?\n/g, "\r") };
}
