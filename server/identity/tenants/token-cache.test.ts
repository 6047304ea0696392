import { expect, test } from "vitest";
import { createWorld } from "../../../test/world.ts";
import { createToken } from "./create-token.ts";
import { Scope } from "./scope.ts";
import { TokenCache } from "./token-cache.ts";

test("a token has one entry however its header is spelt, so that padding cannot fill the cache", async () => {
  await using world = await createWorld();
  const { id } = await world.services.prisma.tenant.findFirstOrThrow();
  const { token } = await createToken(world.services, Scope.ofSystem(id, "test"), { name: "padded" });
  const tokens = new TokenCache(world.services);

  const padded = await tokens.authenticate(`bearer${" ".repeat(60_000)}${token}`);

  expect(await tokens.authenticate(`BEARER  ${token}`)).toBe(padded);
  expect(tokens.recognise(`Bearer ${token}`)).toBe(padded);
  expect(tokens.holderOf(`bearer ${token}`)).toBe(padded);
});
