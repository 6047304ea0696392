import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { MiB, x } from "../../../test/limit-checks.ts";
import { RawRequest } from "../../../test/raw-request.ts";
import { createWorld } from "../../../test/world.ts";

const PUT = "POST /v1/queues/orders/messages";

/** The server's side of the next request, once the server has done with it all that needs no waiting. */
function nextRequest(): Promise<IncomingMessage> {
  return new Promise((resolve) => {
    const take = ({ request }: { request: IncomingMessage }) => {
      unsubscribe("http.server.request.start", take);
      setImmediate(resolve, request);
    };
    subscribe("http.server.request.start", take);
  });
}

test("an idle connection is kept for longer than cloud load balancers keep theirs", async () => {
  await using world = await createWorld();

  const { headers } = await RawRequest.begin(world, "GET /healthz").answer();

  expect(headers.get("keep-alive")).toBe("timeout=920");
});

test.each([
  ["content-length: 2", "x", "x"],
  [`content-length: ${MiB}`, x(1000), x(MiB - 1000)],
  ["transfer-encoding: chunked", "1\r\nx\r\n", "0\r\n\r\n"],
])("a body with %s has 30 s to move from its first byte, until it has all come", async (header, start, rest) => {
  await using world = await createWorld();
  await world.queue("orders");
  await world.put("orders", "makes the token known");
  const arriving = nextRequest();
  const sender = RawRequest.begin(world, PUT, header).send(start);
  const request = await arriving;
  await nextTurn();
  const whileStalled = request.socket.timeout;

  sender.send(rest);
  await once(request, "end");

  expect([whileStalled, request.socket.timeout]).toEqual([30_000, 0]);
  expect((await sender.answer()).status).toBe(201);
});

test("a stop answers the request that is under way, and does not wait for its client to hang up", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  const arriving = nextRequest();
  const sender = RawRequest.begin(world, PUT, "content-length: 2").send("a");
  await arriving;
  const idle = await RawRequest.begin(world, "GET /healthz").begun();

  const restarted = world.restart();
  await once(idle.socket.resume(), "close");
  await sender.send("b").begun();
  await restarted;

  expect((await sender.answer()).status).toBe(201);
});
