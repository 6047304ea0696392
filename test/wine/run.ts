// Runs the *.wine.ts files with the usual test set-up. An argument picks the tests that have it in their names.
import { startVitest } from "vitest/node";

const vitest = await startVitest([], {
  run: true,
  reporters: ["verbose"],
  include: ["test/wine/*.wine.ts"],
  testNamePattern: process.argv[2],
});
await vitest.close();
