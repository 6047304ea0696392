import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { MiB, x } from "../../../test/limit-checks.ts";
import { RawRequest } from "../../../test/raw-request.ts";
import { createSqsWorld, PROTOCOLS, type Signing, SqsUser, type SqsWorld, sqsUser } from "../../../test/sqs.ts";
import type { TenantClient } from "../../../test/tenant-client.ts";
import { changeTenant } from "../../catalog/change-tenant.ts";
import { databaseUnavailable } from "../../engine/commit/commit-batch.ts";
import type { RefusalView } from "../../history/refusals/find-refusals.ts";
import { noRoom } from "../../platform/room.ts";

let world: SqsWorld;
let tenants = 0;

beforeAll(async () => {
  world = await createSqsWorld();
});
afterAll(() => world[Symbol.asyncDispose]());

async function newTenant(): Promise<{ name: string; tenant: TenantClient; user: SqsUser; QueueUrl: string }> {
  const name = `tenant${++tenants}`;
  const tenant = await world.addTenant(name);
  const user = await sqsUser(world, tenant);
  return { name, tenant, user, QueueUrl: await user.createQueue("orders") };
}

async function refusalsOf(tenant: TenantClient): Promise<RefusalView[]> {
  await world.runUntilIdle();
  return (await tenant.api.refusals.list.query({})).refusals;
}

type Prepare = (made: Awaited<ReturnType<typeof newTenant>>) => Promise<unknown>;
const onQueue =
  (settings: object): Prepare =>
  ({ tenant }) =>
    tenant.api.queues.patch.mutate({ name: "orders", ...settings });
const onTenant =
  (change: object): Prepare =>
  ({ name }) =>
    changeTenant(world.services, "test", { name, ...change });

/** How AWS's client classes the error of a send, and its code. The client retries all but a CLIENT_ERROR. */
async function errorOfSend(user: SqsUser, QueueUrl: string): Promise<[string, string]> {
  let kind = "";
  const retryStrategy = {
    acquireInitialRetryToken: async () => ({ getRetryCount: () => 0, getRetryDelay: () => 0 }),
    async refreshRetryTokenForRetry(_token: unknown, { errorType }: { errorType: string }): Promise<never> {
      kind = errorType;
      throw new Error("The test does not wait for a retry.");
    },
    recordSuccess: () => undefined,
  };
  const { Code } = await user
    .client({ retryStrategy })
    .sendMessage({ QueueUrl, MessageBody: "a" })
    .catch((error) => error);
  return [kind, Code];
}

test.each<[string, Prepare, string, string]>([
  ["a full queue", onQueue({ maxDepth: 0 }), "THROTTLING", "RequestThrottled"],
  ["a closed queue", onQueue({ putEnabled: false }), "CLIENT_ERROR", "AWS.SimpleQueueService.UnsupportedOperation"],
  ["a suspended tenant", onTenant({ suspended: true }), "CLIENT_ERROR", "AccessDenied"],
  [
    "the quota of puts",
    (made) => onTenant({ quotas: { putsPerSecond: 1 } })(made).then(() => made.tenant.put("orders", "a", "b", "c")),
    "THROTTLING",
    "RequestThrottled",
  ],
])("AWS's client retries a send that meets %s only if that may pass", async (_, prepare, kind, code) => {
  const made = await newTenant();
  await prepare(made);

  expect(await errorOfSend(made.user, made.QueueUrl)).toEqual([kind, code]);
  expect((await made.user.raw("query", "SendMessage", { QueueUrl: "orders", MessageBody: "a" })).code).toBe(code);
});

test.each([
  ["overload", noRoom(), "ServiceUnavailable"],
  ["an outage", databaseUnavailable(), "ServiceUnavailable"],
  ["a fault of ours", new Error("private words"), "InternalFailure"],
])("%s is the receiver's fault, and is retried", async (_, error, code) => {
  using _failing = vi.spyOn(world.services.tokens, "accessKey").mockRejectedValue(error);
  using _quiet = vi.spyOn(world.services.log, "error").mockReturnValue();

  const { text } = await world.user.raw("query", "ListQueues");

  expect(await errorOfSend(world.user, "orders")).toEqual(["TRANSIENT", code]);
  expect(text).toContain(`<Type>Receiver</Type><Code>${code}</Code>`);
  expect(text).not.toContain("private");
});

test("the quota of objects is not retried", async () => {
  const made = await newTenant();
  await onTenant({ quotas: { objects: 1 } })(made);

  await expect(made.user.createQueue("more")).rejects.toMatchObject({ name: "OverLimit" });
});

test.each(PROTOCOLS)(
  "in %s the largest message passes in its longest spelling, and 8 MiB does not",
  async (protocol) => {
    const { tenant, user } = await newTenant();
    const longest =
      protocol === "json"
        ? `{"QueueUrl":"orders","MessageBody":"${"\\u003c".repeat(MiB)}"}`
        : `QueueUrl=orders&MessageBody=${"%3C".repeat(MiB)}`;

    expect((await user.raw(protocol, "SendMessage", longest)).status).toBe(200);
    expect((await user.speaking(protocol).receiveMessage({ QueueUrl: "orders" })).Messages?.[0]?.Body).toHaveLength(
      MiB,
    );
    expect(await user.raw(protocol, "SendMessage", { QueueUrl: "orders", MessageBody: x(8 * MiB) })).toMatchObject({
      code: "InvalidParameterValue",
      text: expect.stringContaining("8 MiB"),
    });
    expect(await refusalsOf(tenant)).toMatchObject([{ code: "too_large" }]);
  },
);

test("a large body is not waited for if its key is unknown or revoked, or its signature is old", async () => {
  const { tenant, user } = await newTenant();
  const revoked = await sqsUser(world, tenant);
  await tenant.rest("DELETE", `/v1/access-keys/${revoked.key.accessKeyId}`);
  await world.runUntilIdle();
  const unknown = new SqsUser(world.url, world.clock, { accessKeyId: "AKIDEXAMPLE", secretAccessKey: "a" });
  const begin = async (sender: SqsUser, signing?: Signing): Promise<string> => {
    const { headers } = await sender.sign(sender.request("json", "SendMessage"), signing);
    const lines = Object.entries({ ...headers, "content-length": 4 * MiB }).map(
      ([name, value]) => `${name}: ${value}\r\n`,
    );
    return (await new RawRequest(tenant, `POST / HTTP/1.1\r\n${lines.join("")}\r\n`).send(x(100_000)).answer()).body
      .message;
  };

  expect(await begin(unknown)).toContain("No access key has this id");
  expect(await begin(revoked)).toContain("revoked");
  expect(await begin(user, { at: world.clock.now() - 3_600_000 })).toContain("Signature expired");
});

test.each(PROTOCOLS)("sends that are refused in %s are kept, and erased with their group", async (protocol) => {
  const made = await newTenant();
  const { tenant, QueueUrl } = made;
  const sqs = made.user.speaking(protocol);
  const message = (MessageBody: string) => ({ Id: "a", MessageBody, MessageGroupId: "ann" });
  const good = { Id: "b", MessageBody: "good" };
  await sqs.sendMessageBatch({ QueueUrl, Entries: [{ ...message("an entry"), DelaySeconds: 901 }, good] });
  await world.advance(1);
  await onQueue({ putEnabled: false })(made);
  await sqs.sendMessage({ QueueUrl, ...message("alone") }).catch(() => undefined);
  await world.advance(1);
  await sqs
    .sendMessageBatch({ QueueUrl, Entries: [message("in a batch"), { ...good, Id: "a" }] })
    .catch(() => undefined);
  await sqs.getQueueUrl({ QueueName: "missing" }).catch(() => undefined);

  expect(await refusalsOf(tenant)).toMatchObject([
    { kind: "batch", queue: "orders", bodyStart: expect.stringContaining("in a batch") },
    { kind: "put", code: "put_inhibited", sender: { name: "sqs" }, bodyStart: "alone", group: "ann" },
    { kind: "batch", bodyStart: "an entry", cause: expect.stringContaining("400 InvalidParameterValue") },
  ]);
  await tenant.rest("POST", "/v1/messages/erase", { group: "ann" });
  expect(await refusalsOf(tenant)).toEqual([]);
});

test("a wrong signature on a known key leaves its cause with the tenant", async () => {
  const { tenant, user, QueueUrl } = await newTenant();
  const mistyped = new SqsUser(world.url, world.clock, { ...user.key, secretAccessKey: "mistyped" });

  await mistyped.raw("query", "SendMessage", { QueueUrl, MessageBody: "lost" });
  await world.advance(1);
  await user.raw(
    "json",
    "DeleteMessage",
    { QueueUrl, ReceiptHandle: "a receipt" },
    { at: world.clock.now() - 3_600_000 },
  );

  const refused = { code: "invalid_signature", sender: { id: user.key.accessKeyId } };
  expect(await refusalsOf(tenant)).toMatchObject([
    { ...refused, kind: "sqs", label: "DeleteMessage", bodyStart: "", cause: expect.stringContaining("clock") },
    {
      ...refused,
      kind: "put",
      queue: "orders",
      bodyStart: "lost",
      cause: expect.stringContaining("secret access key"),
    },
  ]);
});

test("a path that is no queue's URL is not SQS's", async () => {
  for (const path of ["/123/orders", "/t/acme", "/v1/nothing"])
    expect((await world.rest("POST", path)).body).toMatchObject({ code: "not_found" });
});
