import { expect, test } from "vitest";
import { addSender } from "./links.ts";
import { refused, signedIn } from "./visitor.ts";
import { createWorld } from "./world.ts";

test.each(["\0", "\ud800"])("%j in a URL or a token's name is never a fault", async (odd) => {
  await using world = await createWorld({ env: { SIGNALBOX_ALLOW_NETWORKS: "" } });
  const owner = await signedIn(world, "owner");
  const url = `${world.receiver.url}/a${odd}b`;
  const sender = await addSender(world, "main", "far");
  await world.api.channels.put.mutate({ name: "in", type: "receiver" });
  const { credential } = await world.api.channels.issueCredential.mutate({ name: "in", queues: ["*"] });

  expect((await world.rest("PUT", "/v1/endpoints/e", { url })).body.field).toBe("url");
  expect((await world.rest("POST", `/v1/channels/${sender.name}/pair`, { url, credential })).status).toBeLessThan(500);
  await expect(owner.api.accounts.tokens.create.mutate({ name: `a${odd}` })).rejects.toMatchObject(
    refused("invalid_request"),
  );
});

test("a NUL for a tenant, and an object for an email address, are refused", async () => {
  await using world = await createWorld();
  const owner = await signedIn(world, "owner");

  const named = await fetch(`${world.url}/v1/queues?tenant=%00`, { headers: { cookie: owner.headers.cookie ?? "" } });

  expect(named.status).toBe(400);
  expect((await owner.auth("sign-in/email", { email: { toString: 1 } })).status).toBe(400);
});
