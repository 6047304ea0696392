import { BaseSequencer, type TestSpecification } from "vitest/node";

/** These take long for their size, or spend much of their time waiting for real timers. */
const SLOW = [
  "test/chaos.test.ts",
  "test/limits.test.ts",
  "test/back-pressure.test.ts",
  "test/simulation/simulation.test.ts",
  "cli/admin/backup.test.ts",
  "cli/processes/processes.test.ts",
  "server/delivery/channels/crashes.test.ts",
  "server/delivery/programs/races.test.ts",
  "server/engine/lanes/faults.test.ts",
  "server/engine/messages/model.test.ts",
];

const isSlow = ({ moduleId }: TestSpecification): boolean => SLOW.some((file) => moduleId.endsWith(`/${file}`));

/**
 * In a fresh checkout Vitest has no timings and starts with the largest files, so a run would end with one small, slow
 * file and an idle core. At the start, the browser tests use the time in which these wait.
 */
export class SlowFilesFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return (await super.sort(files)).sort((a, b) => Number(isSlow(b)) - Number(isSlow(a)));
  }
}
