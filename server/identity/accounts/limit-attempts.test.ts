import { expect, test } from "vitest";
import { createWorld } from "../../../test/world.ts";
import { limitAttempts } from "./limit-attempts.ts";

test("an attempt that is given back after its window has ended makes no room in the next", async () => {
  await using world = await createWorld();
  const attempt = () => limitAttempts(world.services, [["one a minute", 1, 60_000]]);
  const giveBack = await attempt();
  await world.advance(61);
  await attempt();

  await giveBack();

  await expect(attempt()).rejects.toMatchObject({ code: "rate_limited" });
});
