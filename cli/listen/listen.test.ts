import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { CommandLine, signalbox } from "../../test/command-line.ts";
import { freePort } from "../../test/free-port.ts";
import { createWorld } from "../../test/world.ts";

test("webhooks made while the machine is away arrive later, in order, and are signed as they leave", async () => {
  await using world = await createWorld({ env: { SIGNALBOX_ALLOW_NETWORKS: "" } });
  const args = ["listen", "--forward", `${world.receiver.url}/hooks`];
  await using before = new CommandLine(world, args);
  await before.said("Forwarding");
  const [secret] = /whsec_\S+/.exec((await before.stop()).stderr);
  await world.queue("orders");
  await world.api.rules.put.mutate({ name: "all", action: { type: "webhook", endpoint: "local", path: "/orders" } });
  await world.api.triggers.put.mutate({ name: "all", queue: "orders", serialized: true, rules: ["all"] });
  const [id] = await world.put("orders", { body: "first", label: "Zoë" }, "second");
  await world.advance(8 * 3600);
  world.receiver.respond = ({ response }) => response.writeContinue() ?? 200;

  await using after = new CommandLine(world, args);
  await after.said("  200  ", 2);
  await after.stop();

  const { path, headers } = await world.receiver.received(1);
  expect(world.receiver.bodies).toEqual(["first", "second"]);
  expect(path).toBe("/hooks/orders");
  expect(headers).toMatchObject({
    "content-length": "5",
    "signalbox-message-id": id,
    "signalbox-label": "Zo%C3%AB",
    "webhook-signature": new Webhook(secret).sign(headers["webhook-id"], new Date(world.clock.now()), "first"),
  });
  expect(await world.depth("LISTEN.local")).toBe(0);
});

test("a webhook waits for the local server to start, and is tried again after it fails", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "orders" });
  const port = await freePort();
  await using listen = new CommandLine(world, [
    "listen",
    "orders",
    "--take-over",
    "--forward",
    `http://127.0.0.1:${port}`,
  ]);
  await listen.said("Forwarding");
  await world.put("orders", "hello");
  await listen.said("Nothing listens");

  const seen = [];
  await using local = createServer(async (request, response) => {
    seen.push([request.headers["webhook-id"], await text(request)]);
    response.writeHead(seen.length === 1 ? 500 : 204, { connection: "close" }).end();
  });
  await once(local.listen(port, "127.0.0.1"), "listening");
  await listen.said("tried again");
  await listen.stop();
  const { rows } = await world.services.pool.query("select data from event");
  expect(JSON.stringify(rows)).toContain("The local server answered 500.");
  await world.advance(60);
  await using again = new CommandLine(world, ["listen", "orders", "--forward", `http://127.0.0.1:${port}`]);
  await again.said("  204  ");

  expect(seen).toEqual([[expect.any(String), "hello"], seen[0]]);
  expect(world.receiver.requests).toEqual([]);
});

test("an endpoint in use is not diverted unasked, and --stop gives it back", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "orders" });
  const refused = await signalbox(world, `listen orders --forward ${world.receiver.url}`);
  expect(refused).toMatchObject({ code: 64, stderr: expect.stringContaining("--take-over") });

  await world.api.endpoints.patch.mutate({ name: "orders", listen: true });
  await signalbox(world, "listen orders --stop");
  await world.put("orders", "hello");
  expect((await world.receiver.received(1)).text).toBe("hello");
});
