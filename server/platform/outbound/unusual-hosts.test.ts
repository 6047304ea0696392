import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import { type AddressInfo, connect, createServer, isIP, type Socket } from "node:net";
import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { expect, onTestFinished, test } from "vitest";
import { encoders } from "../../../test/codings.ts";
import { systemClock } from "../clock.ts";
import { OutboundClient } from "./outbound-client.ts";

const OK = "HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok";
const CONTINUE = "HTTP/1.1 100 Continue\r\n\r\n";

function clientFor(...addresses: string[]) {
  const resolve = async () => addresses.map((address) => ({ address, family: isIP(address) }));
  const client = new OutboundClient({ clock: systemClock, config: { allowNetworks: ["127.0.0.0/8", "::1"] } }, resolve);
  onTestFinished(() => client.close());
  const request = { method: "POST", headers: {}, body: "hello", timeoutMs: 60_000, maxResponseBytes: 100 };
  return (port: number) => client.request({ ...request, owner: { networks: [] }, url: `http://shop.test:${port}/` });
}

/** Calls `answer` for each request, with nothing between it and the socket. */
async function rawHost(answer: (socket: Socket) => unknown) {
  const host = { port: 0, connections: 0 };
  const server = createServer({ noDelay: true }, (socket) => {
    host.connections++;
    socket.on("data", (chunk) => chunk.includes("hello") && answer(socket)).on("error", () => undefined);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  host.port = (server.address() as AddressInfo).port;
  return host;
}

async function answerTo(...parts: (string | Buffer)[]) {
  const host = await rawHost((socket) => socket.end(Buffer.concat(parts.map((part) => Buffer.from(part)))));
  return clientFor("127.0.0.1")(host.port);
}

test.each([
  ["100 Continue first", CONTINUE + OK],
  ["several interim answers", `HTTP/1.1 103 Hints\r\nlink: </a>\r\n\r\n${CONTINUE}HTTP/1.1 100\r\na: b\r\n\r\n${OK}`],
  ["HTTP/1.0, ended by closing", "HTTP/1.0 200 OK\r\n\r\nok"],
  ["no reason phrase", "HTTP/1.1 200 \r\ncontent-length: 2\r\n\r\nok"],
  ["100 KB of headers", OK.replace("\r\n", `\r\nset-cookie: ${"x".repeat(100_000)}\r\n`)],
  ["an offer to upgrade", OK.replace("\r\n", "\r\nupgrade: h2,h2c\r\nconnection: upgrade\r\n")],
  ["empty and non-ASCII headers", OK.replace("\r\n", "\r\na:\r\nb: Köln\r\n__proto__: c\r\nconstructor: d\r\n")],
  ["a folded header", OK.replace("\r\n", "\r\na: b\r\n c\r\n")],
  ["space after its length", OK.replace("2\r\n", "2 \r\n")],
  [
    "chunk extensions and trailers",
    "HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n2;a=b\r\nok\r\n0\r\nc: d\r\n\r\n",
  ],
])("an answer with %s counts", async (_, answer) => {
  expect(await answerTo(answer)).toMatchObject({ status: 200, body: Buffer.from("ok"), truncated: false });
});

test("100 Continue and a folded header are mended on every call of a connection, byte by byte, but not in a body", async () => {
  const host = await rawHost(async (socket) => {
    for (const byte of `${CONTINUE}HTTP/1.1 200 OK\r\na: b\r\n c\r\ncontent-length: ${CONTINUE.length}\r\n\r\n${CONTINUE}`)
      await setImmediate(socket.write(byte));
  });
  const post = clientFor("127.0.0.1");

  for (let call = 0; call < 4; call++)
    expect(await post(host.port)).toMatchObject({ status: 200, body: Buffer.from(CONTINUE) });
  expect(host.connections).toBeLessThanOrEqual(2);
});

test.each(Object.entries(encoders))("an answer in %s is decoded, no further than the limit", async (name, encode) => {
  const head = `HTTP/1.1 200 OK\r\ncontent-encoding: ${name}\r\n\r\n`;

  expect(await answerTo(head, encode("ok"))).toMatchObject({ body: Buffer.from("ok"), truncated: false });
  expect(await answerTo(head, encode("x".repeat(9999)))).toMatchObject({
    body: Buffer.alloc(100, "x"),
    truncated: true,
  });
  expect(await answerTo(head, "plain text")).toMatchObject({ status: 200, truncated: true });
});

/** A host whose backlog is full, so that the kernel drops a handshake until `accept` is called, and it is sent again. */
async function slowHost() {
  const gate = new Int32Array(new SharedArrayBuffer(4));
  const program = `
    const { parentPort, workerData } = require("node:worker_threads");
    const server = require("node:http").createServer((request, response) => response.end("ok"));
    server.listen({ port: 0, host: "127.0.0.1", backlog: 1 }, () => {
      parentPort.postMessage(server.address().port);
      Atomics.wait(workerData, 0, 0);
    });`;
  const worker = new Worker(program, { eval: true, workerData: gate });
  onTestFinished(async () => void (await worker.terminate()));
  const [port] = await once(worker, "message");
  const fillers = [0, 1].map(() => connect(port, "127.0.0.1").on("error", () => undefined));
  await Promise.any(fillers.map((socket) => once(socket, "connect")));
  const accept = () => {
    Atomics.store(gate, 0, 1);
    Atomics.notify(gate, 0);
  };
  return { port, accept };
}

test("a slow handshake goes on while the name's dead IPv6 address is tried", async () => {
  const host = await slowHost();
  const tried: string[] = [];
  const watch = ({ socket }: { socket: Socket }) =>
    socket.on("connectionAttempt", (address) => tried.push(address) === 2 && host.accept());
  subscribe("net.client.socket", watch);
  onTestFinished(() => void unsubscribe("net.client.socket", watch));

  expect(await clientFor("127.0.0.1", "::1")(host.port)).toMatchObject({ status: 200 });
  expect(tried).toEqual(["127.0.0.1", "::1"]);
});

test("a name is reached at the last of its addresses, and refused when none listens", async () => {
  const host = await rawHost((socket) => socket.end(OK));

  expect(await clientFor("::1", "127.0.0.2", "127.0.0.3", "127.0.0.1")(host.port)).toMatchObject({ status: 200 });
  expect(await clientFor("127.0.0.2", "::1")(host.port)).toMatchObject({ cause: "refused" });
});
