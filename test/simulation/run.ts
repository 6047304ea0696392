import { parseArgs } from "node:util";
import { setup } from "../global-setup.ts";
import { describeFailure, hasBatches, isAboutTopic, simulate } from "./simulate.ts";

const { values } = parseArgs({
  options: {
    from: { type: "string", default: "1" },
    seeds: { type: "string", default: "500" },
    topics: { type: "boolean", default: false },
    batches: { type: "boolean", default: false },
    "shrink-seconds": { type: "string", default: "30" },
  },
});
const seeds: number[] = [];
for (let seed = Number(values.from); seeds.length < Number(values.seeds); seed++)
  if ((!values.topics || isAboutTopic(seed)) && (!values.batches || (await hasBatches(seed)))) seeds.push(seed);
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
