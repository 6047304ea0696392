import { CloudEvent, HTTP } from "cloudevents";
import { expect, test } from "vitest";
import { createWorld } from "../../../test/world.ts";

const order = new CloudEvent({
  id: "order-7",
  source: "https://shop.example/orders",
  type: "com.example.order.placed",
  subject: "7",
  region: "north",
  datacontenttype: "application/json",
  data: { total: 120, name: "Zoë" },
});

async function deliverAs(world, cloudEvent, conditions = []) {
  await world.webhookTrigger({ queue: "events" });
  await world.api.rules.put.mutate({
    name: "events",
    conditions,
    action: { type: "webhook", endpoint: "events", cloudEvent },
  });
}

function put(world, { headers, body }) {
  return world.rest("POST", "/v1/queues/events/messages", body, headers);
}

function eventOf({ headers, text }) {
  const event = HTTP.toEvent({ headers, body: text });
  event.validate();
  return event;
}

test("an event sent in either mode is matched by its attributes, and arrives in the mode asked for", async () => {
  await using world = await createWorld();
  const { id, source, type, subject, region, time, data } = order;
  for (const wanted of [undefined, "binary", "structured"]) {
    await deliverAs(world, wanted, ['headers["ce-type"] == "com.example.order.placed"']);
    for (const sent of ["binary", "structured"]) {
      const next = world.receiver.requests.length + 1;
      expect((await put(world, HTTP[sent](order))).status).toBe(201);
      const request = await world.receiver.received(next);

      expect(eventOf(request)).toMatchObject({ id, source, type, subject, region, time, data });
      expect(request.headers["content-type"].includes("cloudevents")).toBe((wanted ?? sent) === "structured");
    }
  }
});

test.each(["binary", "structured"])("a plain message becomes a %s event", async (mode) => {
  await using world = await createWorld();
  await deliverAs(world, mode);
  const [id] = await world.put("events", { body: '{"a":1}', contentType: "application/json", label: "order.paid" });

  const event = eventOf(await world.receiver.received(1));
  expect(event).toMatchObject({ id, source: "/managers/main/queues/events", type: "order.paid", data: { a: 1 } });
});

test("large integers and bytes survive a change of mode", async () => {
  await using world = await createWorld();
  await deliverAs(world, "binary");
  const envelope = '{"specversion":"1.0","id":"a b","source":"/s","type":"t","data":{"n":18446744073709551617}}';
  await put(world, { headers: { "content-type": "application/cloudevents+json" }, body: envelope });
  expect(await world.receiver.received(1)).toMatchObject({
    text: '{"n":18446744073709551617}',
    headers: { "ce-id": "a%20b" },
  });

  await deliverAs(world, "structured");
  await world.put("events", { body: '{"n":18446744073709551617}', contentType: "application/json" });
  expect((await world.receiver.received(2)).text).toContain('"data":{"n":18446744073709551617}');
  await world.put("events", { bodyBase64: "/wAB" });
  expect(JSON.parse((await world.receiver.received(3)).text).data_base64).toBe("/wAB");
  await world.put("events", { body: '1,"id":"other"', contentType: "application/json" });
  expect(JSON.parse((await world.receiver.received(4)).text).id).toMatch(/^msg_/);
});

test("an event that lacks an attribute, or is not JSON, is refused with the cause", async () => {
  await using world = await createWorld();
  await world.queue("events");
  const { headers, body } = HTTP.binary(order);

  expect((await put(world, { headers: { ...headers, "ce-source": "" }, body })).body.detail).toContain('"source"');
  expect((await put(world, { ...HTTP.structured(order), body: "{" })).body.detail).toContain("JSON object");
  expect(await world.depth("events")).toBe(0);
});

test("an attribute reads the same however it was written, and is sent as the binding says", async () => {
  await using world = await createWorld();
  const subject = 'Zoë "a b" 5%';
  await deliverAs(world, undefined, [`headers["ce-subject"] == 'Zoë "a b" 5%25'`]);
  const { headers, body } = HTTP.binary(order);
  const encoded = "Zo%C3%AB%20%22a%20b%22%205%25";
  const spellings = [encoded, subject, Buffer.from(subject).toString("latin1"), '"Zo%c3%ab \\"a b\\" 5%25"'];

  for (const spelling of spellings) await put(world, { headers: { ...headers, "ce-subject": spelling }, body });
  await put(world, HTTP.structured(order.cloneWith({ subject })));
  await world.runUntilIdle();
  expect(world.receiver.requests.map(({ headers }) => headers["ce-subject"])).toEqual(Array(5).fill(encoded));

  await deliverAs(world, "structured");
  await put(world, { headers: { ...headers, "ce-subject": '"a b"' }, body });
  expect(JSON.parse((await world.receiver.received(6)).text).subject).toBe("a b");
});

test("an event that could only be misread is refused, and one in a declared charset is not", async () => {
  await using world = await createWorld();
  await world.queue("events");
  const { headers, body } = HTTP.binary(order);
  const structured = async (members, parameters = "") => {
    const envelope = JSON.stringify({ specversion: "1.0", id: "1", source: "/s", type: "t", ...members });
    const type = `application/cloudevents+json${parameters}`;
    return (await put(world, { headers: { "content-type": type }, body: Buffer.from(envelope, "latin1") })).body.detail;
  };

  const overlong = await put(world, { headers: { ...headers, "ce-subject": "%C0%A0" }, body });
  expect(overlong.body.detail).toContain("ce-subject is not percent-encoded UTF-8");
  expect(await structured({ subject: "Köln" })).toContain("not valid UTF-8");
  expect(await structured({ data_base64: "{}" })).toContain("must be Base64");
  expect(await structured({ data_base64: "AA==", data: 1 })).toContain("both data and data_base64");
  await structured({ subject: "Köln" }, "; charset=iso-8859-1");
  expect(await world.drain("events")).toMatchObject([{ headers: { "ce-subject": "Köln" } }]);
});

test("trace context travels from the put to the webhook", async () => {
  await using world = await createWorld();
  await deliverAs(world, undefined);
  const headers = { traceparent: "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01", tracestate: "a=1,b=2" };
  await put(world, { headers, body: "hello" });

  expect((await world.receiver.received(1)).headers).toMatchObject(headers);
});
