import { expect, test } from "vitest";
import { createWorld } from "../../../test/world.ts";

test("key", async () => {
  await using world = await createWorld();
  const { body } = await world.rest("POST", "/v1/access-keys", { name: "w" });
  const key = await world.services.tokens.accessKey(body.accessKeyId);
  expect(key?.secret).toBe(body.secretAccessKey);
  expect(key?.use().allows("send")).toBe(true);
});
