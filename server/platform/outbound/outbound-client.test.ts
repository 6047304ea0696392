import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import type { Resolver } from "./open-connection.ts";
import { OutboundClient } from "./outbound-client.ts";

const loopback = { address: "127.0.0.1", family: 4 };

async function serve(listener: RequestListener, host = "127.0.0.1", wantedPort = 0) {
  const server = createServer({ keepAliveTimeout: 600_000 }, listener).listen(wantedPort, host);
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  const served = { server, port, url: `http://${host}:${port}/`, connections: 0 };
  server.on("connection", () => served.connections++);
  return served;
}

function createClient(allowNetworks = ["127.0.0.1"], resolve: Resolver = async () => [loopback]) {
  const timers = new Set<() => void>();
  const after = (_ms: number, callback: () => void) => {
    timers.add(callback);
    return () => timers.delete(callback);
  };
  const client = new OutboundClient({ clock: { now: Date.now, after }, config: { allowNetworks } }, resolve);
  onTestFinished(() => client.close());
  return {
    post: (url: string) =>
      client.request({
        url,
        owner: { networks: [] },
        method: "POST",
        headers: {},
        body: "hello",
        timeoutMs: 5000,
        maxResponseBytes: 10,
      }),
    timeOut: () => [...timers].map((callback) => callback()),
  };
}

test.each(["127.0.0.1", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]", "shop.test"])(
  "with no network allowed, loopback spelled %s is refused and sees nothing",
  async (host) => {
    const receiver = await serve((_request, response) => response.end());

    const result = await createClient([]).post(`http://${host}:${receiver.port}/`);

    expect(result).toMatchObject({ cause: "blocked", detail: expect.stringContaining("SIGNALBOX_ALLOW_NETWORKS") });
    expect(receiver.connections).toBe(0);
  },
);

test("a name that changes its answer is called at the address that was checked, and then refused", async () => {
  const allowed = await serve((_request, response) => response.setHeader("connection", "close").end("allowed"));
  const forbidden = await serve((_request, response) => response.end(), "127.0.0.2", allowed.port);
  const answers = [[loopback]];
  const { post } = createClient(["127.0.0.1"], async () => answers.pop() ?? [{ address: "127.0.0.2", family: 4 }]);

  expect(await post(`http://shop.test:${allowed.port}/`)).toMatchObject({ body: Buffer.from("allowed") });
  expect(await post(`http://shop.test:${allowed.port}/`)).toMatchObject({ cause: "blocked" });
  expect(forbidden.connections).toBe(0);
});

test("a redirect is an answer, and is not followed", async () => {
  const elsewhere = await serve((_request, response) => response.end());
  const receiver = await serve((_request, response) => response.writeHead(307, { location: elsewhere.url }).end());

  expect(await createClient().post(receiver.url)).toMatchObject({ status: 307 });
  expect(elsewhere.connections).toBe(0);
});

test("each way to fail has its cause", async () => {
  const closed = await serve(() => undefined);
  const resetting = await serve((request) => request.socket.resetAndDestroy());
  const babbling = await serve((request) => request.socket.end("220 mail ready\r\n"));
  await once(closed.server.close(), "close");
  const { post } = createClient(undefined, () => Promise.reject(new Error("ENOTFOUND")));

  expect(await post(closed.url)).toMatchObject({ cause: "refused" });
  expect(await post(resetting.url)).toMatchObject({ cause: "reset" });
  expect(await post(babbling.url)).toMatchObject({ cause: "protocol" });
  expect(await post(babbling.url.replace("http", "https"))).toMatchObject({ cause: "tls" });
  expect(await post("http://shop.test/")).toMatchObject({ cause: "dns", detail: expect.stringContaining("shop.test") });
});

test("a receiver that hangs is cut off at the timeout, which says that it may have acted", async () => {
  const receiver = await serve(() => undefined);
  const { post, timeOut } = createClient();
  const result = post(receiver.url);
  const [, response] = await once(receiver.server, "request");

  timeOut();

  expect(await result).toMatchObject({ cause: "timeout", detail: expect.stringContaining("may have been processed") });
  await once(response, "close");
});

test("a call that times out while its name is looked up is never sent", async () => {
  const paths: unknown[] = [];
  const receiver = await serve((request, response) => response.end(String(paths.push(request.url))));
  const lookup = Promise.withResolvers<(typeof loopback)[]>();
  const { post, timeOut } = createClient(undefined, () => lookup.promise);
  const late = post(`http://shop.test:${receiver.port}/late`);

  timeOut();
  expect(await late).toMatchObject({ cause: "timeout", detail: "No connection was made within 5 s." });
  lookup.resolve([loopback]);
  await post(`http://shop.test:${receiver.port}/next`);

  expect(paths).toEqual(["/next"]);
});

test("an answer that never ends, or is cut off, keeps its status", async () => {
  const endless = await serve((_request, response) => {
    const write = () => response.write("x".repeat(1000), (error) => error ?? setImmediate(write));
    write();
  });
  const cut = await serve((request, response) => response.write("half", () => request.socket.end()));
  const { post } = createClient();

  expect(await post(endless.url)).toMatchObject({ status: 200, truncated: true, body: Buffer.from("xxxxxxxxxx") });
  expect(await post(cut.url)).toMatchObject({ status: 200, truncated: true, body: Buffer.from("half") });
});

test("50 calls at once, again and again, reuse their connections", async () => {
  const receiver = await serve((_request, response) => response.end("ok"));
  const { post } = createClient();

  for (let round = 0; round < 20; round++) await Promise.all(Array.from({ length: 50 }, () => post(receiver.url)));

  expect(receiver.connections).toBeLessThanOrEqual(100);
});
