// Cypress takes seconds to bundle and load each spec file, and empties the browser's cache for it. So a run of all
// specs loads them as one. Each gets a suite of its own, which keeps its hooks from the tests of the others.

/** Webpack, with which Cypress bundles this file, fills this in with the files that match. */
declare const require: {
  context(folder: string, deep: boolean, names: RegExp): { keys(): string[]; (file: string): unknown };
};

const load = require.context("..", false, /^\.\/.*\.cy\.ts$/);

for (const file of load.keys()) describe(file.slice("./".length), () => void load(file));
