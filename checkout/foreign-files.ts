// Files that the team does not write by hand.

/** Folders of what is installed, built, copied in or used as test data. */
export const foreignFolders = [
  ...["node_modules", "bower_components", ".yarn", "deps"],
  ...["vendor", "vendors", "vendored", "third_party", "third-party"],
  ...["dist", "coverage", "compiled", "generated", "__generated__"],
  ...["fixtures", "__fixtures__", "__snapshots__"],
];

const foreignFolder = new RegExp(`(^|/)(${foreignFolders.join("|").replaceAll(".", "\\.")})/`);

export const isForeignPath = (file: string): boolean =>
  foreignFolder.test(file) || /[.-](min|bundle|generated|gen)\.\w+$/.test(file);

export function isGenerated(text: string): boolean {
  const head = text.slice(0, 600);
  const saysSo =
    /^\s*(\/\/|\/?\*).*(@generated|do not (edit|modify)|auto-?generated|(file|code) (is|was)? ?(automatically )?generated)/im.test(
      head,
    );
  const isMinified =
    text.length > 2000 && text.split("\n", Math.ceil(text.length / 300) + 1).length <= text.length / 300;
  return saysSo || isMinified;
}
