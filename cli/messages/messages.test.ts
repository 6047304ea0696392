import { expect, test } from "vitest";
import { CommandLine, signalbox } from "../../test/command-line.ts";
import { createWorld } from "../../test/world.ts";

const LINES = ['{"n": 18446744073709551617}', '{"name":"Zoë\u2028😀"}', "[3]"];
const bodies = (messages) => messages.map(({ body }) => body);

test("bytes go in on standard input and come out the same, and are acked", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  const bytes = Buffer.of(0xff, 0xfe, 0, 13, 10);
  await signalbox(world, "put orders", bytes);

  expect((await signalbox(world, "receive orders --raw")).bytes).toEqual(bytes);
  expect(await world.depth("orders")).toBe(0);
});

test("JSON Lines give the same messages however the file was saved, and a key makes a second run safe", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  const untidy = `\ufeff\r\n${LINES.join(" \r\n\t\r\n")}`;
  const files = [
    `${LINES.join("\n")}\n`,
    untidy,
    Buffer.from(untidy, "utf16le"),
    Buffer.from(untidy, "utf16le").swap16(),
  ];
  for (const file of files)
    expect((await signalbox(world, "put orders --lines --idempotency-key k --json", file)).stdout).toBe(
      '{"count":3}\n',
    );

  expect(bodies(await world.drain("orders"))).toEqual(LINES);
});

test("a long file keeps its order, and a bad line is named", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  const lines = Array.from({ length: 2500 }, (_, index) => JSON.stringify({ body: `${index}`, label: "x".repeat(40) }));
  const { code, stderr } = await signalbox(
    world,
    "put orders --with-properties",
    [...lines, "", "{oops", "{}"].join("\r\n"),
  );

  expect(code).toBe(1);
  expect(stderr).toMatch(/Line 2502: not JSON.*\n2,500 messages were put/);
  expect(bodies(await world.drain("orders"))).toEqual(lines.map((_, index) => `${index}`));
  const latin1 = await signalbox(world, "put orders --lines", Buffer.from('"Zoë"\n', "latin1"));
  expect(latin1.stderr).toContain("not valid UTF-8");
});

test("tail shows what comes and goes, takes nothing, and keeps users' text from the terminal", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "orders", conditions: ['text == "delivered"'] });
  await world.put("orders", "earlier");
  await using tail = new CommandLine(world, ["tail", "orders"]);
  await tail.said("Following");
  await world.put("orders", "delivered", { body: "\x1b[2Jwaits", label: "\u202e\x9b" });
  await tail.said("consumed");
  await tail.said("waits");

  const { code, stdout } = await tail.stop();
  expect(code).toBe(0);
  expect(stdout).toContain("\\u202e\\u009b  \\u001b[2Jwaits");
  expect(stdout).not.toContain("earlier");
  expect(await world.depth("orders")).toBe(2);
});

test("a dead letter's timeline is printed, and it is redriven and then replayed", async () => {
  await using world = await createWorld({ clock: "real" });
  await world.webhookTrigger({ queue: "orders", endpoint: { retry: { delaysSeconds: [] } } });
  world.receiver.answer(500);
  const id = (await signalbox(world, "put orders hello")).stdout.trim();
  await world.runUntilIdle();
  expect((await signalbox(world, `timeline ${id}`)).stdout).toMatch(
    /^It was dead-lettered from "orders" because the endpoint "orders" answered 500\.\n.*Redrive: msg_.*arrived.*verdict.*attempt.*500.*deadLettered/s,
  );

  expect(await signalbox(world, "redrive --origin orders")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("done: 1 of 1"),
  });
  await world.runUntilIdle();
  expect((await signalbox(world, "replay orders --from 1h")).code).toBe(0);
  await world.receiver.received(3);
  expect(world.receiver.bodies).toEqual(["hello", "hello", "hello"]);
});

test("an interruption cancels a job that is still running", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  await world.put("orders", ...Array.from({ length: 50 }, () => "x"));
  await using purge = new CommandLine(world, ["purge", "orders", "--per-second", "1"]);
  await purge.said("Ctrl-C cancels");

  expect(await purge.stop()).toMatchObject({ code: 1, stdout: expect.stringContaining("cancelled") });
  expect(await world.depth("orders")).toBeGreaterThan(0);
});

test("trace prints a probe's route, or else where it is held up", async () => {
  await using world = await createWorld({ clock: "real" });
  await world.api.managers.put.mutate({ name: "EDGE" });
  await world.queue("orders", { manager: "EDGE" });
  await world.queue("EDGE", { type: "transmission" });
  const held = await signalbox(world, "trace orders@EDGE --wait-seconds 0");
  expect(held).toMatchObject({ code: 1, stdout: expect.stringContaining("No sender channel") });

  await world.api.channels.put.mutate({ name: "LINK", manager: "EDGE", type: "receiver" });
  await world.api.channels.put.mutate({ name: "LINK", type: "sender", transmissionQueue: "EDGE" });
  await signalbox(world, "channel start LINK");
  const traced = await signalbox(world, "trace orders@EDGE");
  expect(traced).toMatchObject({ code: 0, stdout: expect.stringMatching(/1 +main +EDGE .* received/) });
});
