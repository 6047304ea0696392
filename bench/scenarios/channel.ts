import { setTimeout as sleep } from "node:timers/promises";
import type { Bench } from "../bench.ts";
import { generate, type Target } from "../load/generator.ts";
import { measurePuts, measureRate } from "../measures/rates.ts";
import type { Tenant } from "../pipelines/tenant.ts";
import type { Reading } from "../report/figures.ts";
import { judgeRatios } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

const MESSAGES_PER_SECOND = 50_000;
const POLL_MS = 20;
const PATIENCE_MS = 120_000;

export async function channel(bench: Bench): Promise<Result> {
  const near = await bench.freshTenant("sender");
  const far = await bench.freshTenant("receiver");
  const target = await link(near, far);
  const ends = [near, far].map((tenant) => tenant.installation.processes);
  const processes = { front: ends.flatMap((end) => end.front), store: ends.flatMap((end) => end.store) };
  let expected = 0;

  // The backlog is put while the channel is stopped, so that the puts and the transfer do not share the cores.
  const transfer = async (seconds: number): Promise<Reading> => {
    await near.call("POST", "channels/LINK/stop", {});
    const messages = await generate(target, { messages: seconds * MESSAGES_PER_SECOND, batch: true });
    await far.expectDepth("in", expected, "FAR");
    expected += messages;
    const reading = await measureRate(processes, async () => {
      await near.call("POST", "channels/LINK/start", {});
      const deadline = Date.now() + PATIENCE_MS;
      while ((await far.depth("in", "FAR")) < expected && Date.now() < deadline) await sleep(POLL_MS);
      return messages;
    });
    await far.expectDepth("in", expected, "FAR");
    return reading;
  };

  const figures = await bench.inTurns(
    { share: 0.3 },
    { "batch puts": (seconds) => measurePuts(near, { seconds, batch: true }), channel: transfer },
  );
  const verdicts = judgeRatios(figures, "channel", "rate", { "batch puts": { atLeast: 0.5 } });
  return { title: "A channel between two installations: 1 KB", figures, verdicts };
}

async function link(near: Tenant, far: Tenant): Promise<Target> {
  await far.call("PUT", "managers/FAR", {});
  await far.call("PUT", "queues/in?manager=FAR", {});
  await far.call("PUT", "channels/LINK?manager=FAR", { type: "receiver" });
  const { credential } = await far.call<{ credential: string }>("POST", "channels/LINK/credentials?manager=FAR", {
    queues: ["*"],
  });
  await near.addQueue("FAR", { type: "transmission", triggering: { type: "first" } });
  await near.call("PUT", "channels/LINK", { type: "sender", transmissionQueue: "FAR" });
  await near.call("POST", "channels/LINK/pair", { url: far.installation.url, credential });
  return await near.addQueue("out", { type: "remote", remoteQueue: "in", remoteManager: "FAR" });
}
