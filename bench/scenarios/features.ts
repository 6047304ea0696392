import type { Bench, Measure } from "../bench.ts";
import type { Feature } from "../features/feature.ts";
import { messageFeatures } from "../features/message-features.ts";
import { settingsFeatures } from "../features/settings-features.ts";
import { orders, User } from "../features/user.ts";
import { judgeRatios } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

export async function features(bench: Bench): Promise<Result> {
  const result: Result = { title: "Each feature at a size and at ten times that size", figures: {}, verdicts: [] };
  const tenant = await bench.freshTenant("signalbox");
  // Trials of settings delete every object of their tenant.
  const tables = new Map([
    [messageFeatures, new User(tenant)],
    [settingsFeatures, new User(await tenant.installation.createTenant("settings"))],
  ]);
  for (const [table, user] of tables) {
    for (const [name, feature] of Object.entries(table)) {
      const size = bench.sized(feature.size);
      const small = `${name}, ${size.toLocaleString("en-GB")} ${feature.unit}`;
      const large = `${name} × 10`;
      const turns = { [small]: timing(user, feature, size), [large]: timing(user, feature, size * 10) };
      // A cold first turn would slow the small size, and so flatter the ratio.
      await turns[small]?.(0);
      Object.assign(result.figures, await bench.inTurns({ share: 0, warmUp: false }, turns));
      result.verdicts.push(...judgeRatios(result.figures, large, "p50", { [small]: { atMost: 12 } }));
    }
  }
  return result;
}

function timing(user: User, feature: Feature, size: number): Measure {
  return async () => {
    const queue = `trial-${crypto.randomUUID()}`;
    const trial = { user, size, queue, messages: orders(size, queue), file: feature.file?.(size, user) ?? "" };
    await user.tenant.addQueue(queue, { backoutThreshold: 1 });
    await feature.prepare?.(trial);
    const start = performance.now();
    await feature.work(trial);
    const p50 = performance.now() - start;
    await feature.check?.(trial);
    return { p50 };
  };
}
