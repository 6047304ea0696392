import { expect, test } from "vitest";
import { Signalbox } from "../../../client/index.ts";
import { signalbox } from "../../../test/command-line.ts";
import { createWorld } from "../../../test/world.ts";
import { isoTime } from "../../platform/clock.ts";

const DAY_MS = 86_400_000;

test("a message is held until its time however that is written, and a time that is unclear is refused", async () => {
  await using world = await createWorld();
  await world.queue("jobs");
  const day = isoTime(world.clock.now() + 2 * DAY_MS).slice(0, 10);
  const due = new Date(`${day}T09:00:00Z`);
  const put = (query: string) => world.rest("POST", `/v1/queues/jobs/messages?deliverAt=${query}`, query);

  const refusals = {
    [`${day}T09:00:00`]: "has no time zone",
    [`${day}+09:00`]: "has no time zone",
    [day]: "must be a date and time with its zone",
    "1804928400": "must be a date and time with its zone",
    "2027-02-30T09:00Z": "does not exist",
    [`${day}T09:00Z&delaySeconds=5`]: "cannot be given together with delaySeconds",
    [isoTime(world.clock.now() + 367 * DAY_MS)]: "at most a year ahead",
  };
  for (const [query, cause] of Object.entries(refusals)) {
    const body = { field: "deliverAt", detail: expect.stringContaining(cause) };
    expect(await put(query), query).toMatchObject({ status: 400, body });
  }

  const written = ["T09:00:00Z", "t09:00z", "T10:00:00+01:00", "T10:00:00%2B01:00", "+04:00:00.000-05", "T14:30+0530"];
  for (const time of written) expect((await put(day + time)).status, time).toBe(201);
  await using client = new Signalbox({ url: world.url, token: world.token });
  await client.send("jobs", "from the client", { deliverAt: due });
  await signalbox(world, ["put", "jobs", "from the command", "--deliver-at", due.toISOString()]);
  await put("2001-01-01T00:00Z");

  await world.advance((due.getTime() - world.clock.now()) / 1000 - 1);
  expect(await world.drain("jobs")).toMatchObject([{ body: "2001-01-01T00:00Z" }]);
  await world.advance(1);
  expect(await world.drain("jobs")).toHaveLength(written.length + 2);
});
