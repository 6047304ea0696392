import { parseArgs } from "node:util";
import { setup } from "../global-setup.ts";
import { describeFailure, simulate } from "./simulate.ts";

const { values } = parseArgs({
  options: {
    from: { type: "string", default: "1" },
    seeds: { type: "string", default: "500" },
    "shrink-seconds": { type: "string", default: "30" },
  },
});
const seeds = Array.from({ length: Number(values.seeds) }, (_, index) => Number(values.from) + index);
const teardown = await setup();
let [played, failed] = [0, 0];
try {
  for await (const failure of simulate(seeds, Number(values["shrink-seconds"]))) {
    if (failure) console.log(`${describeFailure(failure)}\n`);
    failed += Number(failure !== undefined);
    if (++played % 100 === 0 || played === seeds.length) console.log(`${played} seeds, ${failed} failed`);
  }
} finally {
  await teardown();
}
process.exitCode = failed > 0 ? 1 : 0;
