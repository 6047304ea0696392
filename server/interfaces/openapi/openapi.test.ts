import { createHmac } from "node:crypto";
import { Validator } from "@seriousme/openapi-schema-validator";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { bodySchema, operationsOf } from "../../../client/reference/operations.ts";
import { exampleCall } from "../../../components/reference/example-call.ts";
import { createWorld } from "../../../test/world.ts";
import { appRouter } from "../routers/app-router.ts";
import { buildDocument } from "./build-document.ts";

const loadDocument = async (world) => (await fetch(`${world.url}/v1/openapi.json`)).json();

/** The document lets an answer gain fields and values. Today's must have only those that it lists. */
function closed(schema) {
  return JSON.parse(JSON.stringify(schema), (_key, part) => {
    if (part?.type === "object" && part.properties) return { ...part, additionalProperties: false };
    const known = part?.["x-extensible-enum"];
    return known ? { ...part, enum: [...known, null] } : part;
  });
}

/** Makes calls, and holds each request that succeeds, and every answer, to what the document says of it. */
function checkedClient(world, document) {
  const formats = { "date-time": /^\d{4}-\d\d-\d\dT[\d:.]+Z$/, email: /@/, uri: (text) => URL.canParse(text) };
  const ajv = new Ajv2020({ strict: false, formats: { ...formats, int32: true, int64: true, double: true } });
  const faults = (schema, value) => (ajv.validate(closed(schema), value) ? "" : ajv.errorsText());
  const operations = operationsOf(document);
  const succeeded = new Set();
  async function call(id, path, body, headers) {
    const operation = operations.find(({ procedure }) => procedure === id);
    const answer = await world.rest(operation.method, path, body, headers);
    const { content } = operation.responses[answer.status] ?? operation.responses.default;
    expect(faults(content[answer.headers.get("content-type").split(";")[0]].schema, answer.body), id).toBe("");
    if (answer.status >= 400) return answer.body;
    if (typeof body === "object") expect(faults(bodySchema(operation), body), id).toBe("");
    succeeded.add(id);
    return answer.body;
  }
  return { call, operations, succeeded };
}

test("the document is valid OpenAPI 3.1, and needs no token", async () => {
  await using world = await createWorld();
  const document = await loadDocument(world);
  const validator = new Validator();

  expect(await validator.validate(structuredClone(document))).toEqual({ valid: true });
  expect(validator.version).toBe("3.1");
  for (const { path, parameters } of operationsOf(document)) {
    const declared = parameters.filter((it) => it.in === "path").map(({ name }) => `{${name}}`);
    expect(declared.toSorted(), path).toEqual((path.match(/\{\w+\}/g) ?? []).toSorted());
  }
});

test("every union of objects has a discriminator, and no answer is closed to new fields or values", () => {
  const faults: string[] = [];
  function check(schema, place: string, answer: boolean, tag?: string): void {
    const variants = (schema.oneOf ?? schema.anyOf ?? []).filter(({ type }) => type !== "null");
    if (variants.filter(({ properties }) => properties).length > 1 && !schema.discriminator)
      faults.push(`${place} has no discriminator`);
    if (answer && (schema.enum || schema.additionalProperties === false)) faults.push(`${place} is closed`);
    for (const part of [...variants, schema.items, schema.additionalProperties])
      if (part) check(part, place, answer, schema.discriminator?.propertyName);
    for (const [field, part] of Object.entries(schema.properties ?? {}))
      if (field !== tag) check(part, `${place}.${field}`, answer);
  }
  for (const { operationId, requestBody, responses } of operationsOf(buildDocument(appRouter, "/"))) {
    for (const { schema } of Object.values(requestBody?.content ?? {})) check(schema, operationId, false);
    for (const { content } of Object.values(responses))
      for (const { schema } of Object.values(content)) check(schema, operationId, true);
  }
  expect(faults).toEqual([]);
});

test("real answers, and refusals, are as the document says for every operation", async () => {
  await using world = await createWorld();
  const { call, operations, succeeded } = checkedClient(world, await loadDocument(world));
  const objects = {
    managers: {},
    queues: { triggering: { type: "depth", depth: 100 } },
    endpoints: { url: world.receiver.url },
    rules: { conditions: ["json.total > 100"], action: { type: "webhook", endpoint: "NAME" } },
    triggers: { queue: "NAME", rules: ["NAME"] },
    processes: { endpoint: "NAME" },
    channels: { type: "receiver" },
    sources: { queue: "NAME", provider: "hmac", secret: "secret" },
    customers: {},
    subscriptions: { topic: "TOPIC", webhook: { url: world.receiver.url } },
  };
  const made = {};
  // Topics and queues share their names.
  await call("topics.put", "/v1/topics/TOPIC", { labels: [{ name: "big" }] });
  for (const [kind, body] of Object.entries(objects)) made[kind] = await call(`${kind}.put`, `/v1/${kind}/NAME`, body);
  world.receiver.answer(503);
  const { id } = await call("messages.put", "/v1/queues/NAME/messages?label=big", '{"total":120}');
  const signature = { "x-signature": createHmac("sha256", "secret").update("hi").digest("hex") };
  await call("sources.accept", new URL(made.sources.url).pathname, "hi", signature);
  await world.advance(60);
  const { messages } = await call("readers.receive", "/v1/queues/NAME/receive", {});
  const receipts = messages.map(({ receipt }) => receipt);
  await call("readers.extend", "/v1/queues/NAME/extend", { receipts });
  await call("readers.release", "/v1/queues/NAME/release", { receipts });
  expect(await call("readers.ack", "/v1/queues/NAME/ack", { receipts })).toMatchObject({ stale: receipts });
  const published = await call("messages.publish", "/v1/topics/TOPIC/messages?label=big&customer=NAME", "hi");
  await world.runUntilIdle();
  const { job } = await call("recovery.replay", "/v1/queues/NAME/replay", { from: "2000-01-01T00:00:00Z" });

  const link = await call("portalAdmin.createLink", "/v1/customers/NAME/portal", {});
  const asCustomer = { authorization: `Bearer ${link.token}` };
  const endpoint = await call("portal.addEndpoint", "/v1/portal/endpoints", { url: world.receiver.url }, asCustomer);

  // The reference page's own examples call the rest: reads first, and deletions last, in reverse.
  const byMethod = (...methods) => operations.filter(({ method }) => methods.includes(method));
  for (const operation of [...byMethod("GET"), ...byMethod("PATCH", "POST", "PUT"), ...byMethod("DELETE").reverse()]) {
    if (succeeded.has(operation.procedure)) continue;
    const { path, body } = exampleCall(operation);
    await call(
      operation.procedure,
      path
        .replace("topics/NAME", "topics/TOPIC")
        .replace("deliveries/ID", `deliveries/${published.id}`)
        .replace("messages/ID", `messages/${id}`)
        .replace("jobs/ID", `jobs/${job.id}`)
        .replace(/(?<=portal\/endpoints\/)\w+/, endpoint.id),
      body,
      operation.security?.[0]?.portalLink && asCustomer,
    );
  }

  const kinds = [...Object.keys(objects), "topics"].flatMap((kind) =>
    ["put", "get", "list", "patch"].map((verb) => `${kind}.${verb}`),
  );
  const others = ["messages.put", "sources.accept", "queues.send", "browsing.peek", "tracing.timeline", "recovery.job"];
  others.push("messages.publish", "topics.publish", "portal.endpoint", "portal.deliveries");
  const ofSubscriptions = operations
    .map(({ procedure }) => procedure)
    .filter((id) => /^subscriptions\.(?!putBack)/.test(id));
  expect([...kinds, ...others, ...ofSubscriptions].filter((name) => !succeeded.has(name))).toEqual([]);
});
