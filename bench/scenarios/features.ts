import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { Bench, Measure } from "../bench.ts";
import type { Feature } from "../features/feature.ts";
import { messageFeatures } from "../features/message-features.ts";
import { settingsFeatures } from "../features/settings-features.ts";
import { orders, User } from "../features/user.ts";
import { temporaryFolder } from "../machine/temporary-folder.ts";
import type { Tenant } from "../pipelines/tenant.ts";
import { judgeRatios } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

const SMALLEST_BODY = 100;
const LARGEST_BODY = 4 * 2 ** 20;
const LARGE_BODIES = 12;

export async function features(bench: Bench): Promise<Result> {
  const result: Result = { title: "Each feature at a size and at ten times that size", figures: {}, verdicts: [] };
  const probe = join(await temporaryFolder(bench.resources), "probe");
  const tenant = await probedTenant(bench, probe);

  async function compare(small: string, large: string, at: (times: number) => Measure): Promise<void> {
    // A cold first turn would slow the small size, and so flatter the ratio.
    await at(1)(0);
    Object.assign(
      result.figures,
      await bench.inTurns({ share: 0, warmUp: false }, { [small]: at(1), [large]: at(10) }),
    );
    for (const metric of ["p50", "memoryGrowth"] as const)
      result.verdicts.push(...judgeRatios(result.figures, large, metric, { [small]: { atMost: 12 } }));
  }

  // Trials of settings delete every object of their tenant.
  const tables = new Map([
    [messageFeatures, new User(tenant)],
    [settingsFeatures, new User(await tenant.installation.createTenant("settings"))],
  ]);
  for (const [table, user] of tables) {
    for (const [name, feature] of Object.entries(table)) {
      const size = bench.sized(feature.size);
      await compare(`${name}, ${size.toLocaleString("en-GB")} ${feature.unit}`, `${name} × 10`, (times) =>
        measuring(user, probe, feature, size * times, SMALLEST_BODY),
      );
      if (feature.unit !== "messages") continue;
      const count = bench.sized(LARGE_BODIES);
      await compare(`${name}, ${count} of 0.4 MiB`, `${name}, ${count} of 4 MiB`, (times) =>
        measuring(user, probe, feature, count, Math.floor((LARGEST_BODY * times) / 10)),
      );
    }
  }
  return result;
}

async function probedTenant(bench: Bench, probe: string): Promise<Tenant> {
  const { env } = process;
  const options = `--expose-gc --import ${import.meta.resolve("../features/memory-probe.ts")}`;
  process.env = { ...env, NODE_OPTIONS: options, MEMORY_PROBE: probe };
  return await bench.freshTenant("signalbox").finally(() => {
    process.env = env;
  });
}

function measuring(user: User, probe: string, feature: Feature, size: number, bytes: number): Measure {
  const megabytesSinceAsked = async (): Promise<number> => Number(await text(connect(probe))) / 1e6;
  return async () => {
    const queue = `trial-${crypto.randomUUID()}`;
    const trial = { user, size, queue, messages: orders(size, queue, bytes), file: feature.file?.(size, user) ?? "" };
    await user.tenant.addQueue(queue, { backoutThreshold: 1 });
    await feature.prepare?.(trial);
    await megabytesSinceAsked();
    const start = performance.now();
    await feature.work(trial);
    const p50 = performance.now() - start;
    const memoryGrowth = await megabytesSinceAsked();
    await feature.check?.(trial);
    return { p50, memoryGrowth };
  };
}
