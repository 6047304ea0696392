import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, test } from "vitest";
import { freePort } from "../../../../test/free-port.ts";
import {
  createSqsWorld,
  type HttpRequest,
  SqsUser,
  type SqsWorld,
  sendRequest,
  sqsUser,
} from "../../../../test/sqs.ts";

const MINUTE = 60_000;
let world: SqsWorld;
let QueueUrl: string;

beforeAll(async () => {
  world = await createSqsWorld();
  QueueUrl = await world.user.createQueue("orders");
});
afterAll(() => world[Symbol.asyncDispose]());

const listing = (): HttpRequest => world.user.request("json", "ListQueues");

test.each([
  [-14, 200, "QueueUrls"],
  [14, 200, "QueueUrls"],
  [-16, 403, "Signature expired"],
  [16, 403, "Signature not yet current"],
])("a clock that is %i minutes off is answered with %i", async (minutes, status, words) => {
  const answer = await world.user.raw("json", "ListQueues", {}, { at: world.clock.now() + minutes * MINUTE });

  expect(answer).toMatchObject({ status, text: expect.stringContaining(words) });
});

test("any region is accepted, and ARNs repeat it", async () => {
  const { sqs } = new SqsUser(world.url, world.clock, world.user.key, "elsewhere-9");

  const { Attributes } = await sqs.getQueueAttributes({ QueueUrl, AttributeNames: ["QueueArn"] });

  expect(Attributes?.QueueArn).toMatch(/^arn:aws:sqs:elsewhere-9:\d{12}:orders$/);
});

test("a presigned URL does what it was signed for, as long as it says", async () => {
  const body = "a+b c*(d)!'é~/&=";
  const url = `${QueueUrl}?${new URLSearchParams({ Action: "SendMessage", MessageBody: body, "a-b": "1", a: "2" })}`;
  const presigned = (minutesAgo: number): Promise<HttpRequest> =>
    world.user.sign(
      { method: "GET", url, headers: {} },
      { presign: 3600, at: world.clock.now() - minutesAgo * MINUTE },
    );
  const signed = await presigned(59);

  expect((await sendRequest(signed)).headers.get("cache-control")).toBe("no-store");
  expect((await sendRequest(await presigned(61))).text).toContain("Signature expired");
  expect((await sendRequest({ ...signed, url: `${signed.url}&DelaySeconds=1` })).code).toBe("SignatureDoesNotMatch");
  expect((await sendRequest({ ...signed, headers: listing().headers })).code).toBe("IncompleteSignature");
  expect(await world.drain("orders")).toMatchObject([{ body }]);
});

test("the signature covers an escaped path, spaced headers and a compressed body", async () => {
  await world.queue("a/b");
  const { QueueUrl: url } = await world.sqs.getQueueUrl({ QueueName: "a/b" });
  const { body, headers, ...request } = world.user.request("query", "SendMessage", { MessageBody: "hello" }, url);
  const compressed = {
    body: gzipSync(`${body}`),
    headers: { ...headers, "content-encoding": "gzip", "x-note": "a   b" },
  };

  expect((await sendRequest(await world.user.sign({ ...request, ...compressed }))).status).toBe(200);
  expect(await world.depth("a/b")).toBe(1);
});

test.each<[string, (signed: HttpRequest) => Partial<HttpRequest>, string]>([
  ["body", () => ({ body: '{"MaxResults":1}' }), "not the hash of the body"],
  ["path", () => ({ url: QueueUrl }), "Check the secret access key"],
  [
    "action",
    ({ headers }) => ({ headers: { ...headers, "x-amz-target": "AmazonSQS.DeleteQueue" } }),
    "Check the secret",
  ],
  ["headers", ({ headers: { "x-amz-content-sha256": _, ...headers } }) => ({ headers }), "did not arrive"],
])("a request with a changed %s is refused", async (_, change, cause) => {
  const signed = await world.user.sign(listing());

  const answer = await sendRequest({ ...signed, ...change(signed) });

  expect(answer).toMatchObject({ status: 403, code: "SignatureDoesNotMatch", text: expect.stringContaining(cause) });
});

test("a signature that leaves out the action or the body is refused", async () => {
  const request = listing();
  const bodiless = { ...request, headers: { ...request.headers, "x-amz-content-sha256": "UNSIGNED-PAYLOAD" } };

  expect((await world.user.raw("json", "ListQueues", {}, { unsigned: ["x-amz-target"] })).code).toBe(
    "IncompleteSignature",
  );
  expect((await sendRequest(await world.user.sign(bodiless))).code).toBe("SignatureDoesNotMatch");
});

test.each([
  ["host", "IncompleteSignature"],
  ["constructor", "SignatureDoesNotMatch"],
  ["__proto__", "SignatureDoesNotMatch"],
])("a signature that also names the header %s is refused", async (name, code) => {
  const { headers, ...signed } = await world.user.sign(listing());
  const authorization = `${headers.authorization}`.replace("SignedHeaders=", `SignedHeaders=${name};`);

  expect((await sendRequest({ ...signed, headers: { ...headers, authorization } })).code).toBe(code);
});

test("an API token is no signature, and a key's id is no token", async () => {
  const request = listing();
  const answer = await sendRequest({
    ...request,
    headers: { ...request.headers, authorization: `Bearer ${world.token}` },
  });

  expect(answer).toMatchObject({ code: "IncompleteSignature", text: expect.stringContaining("access key") });
  expect((await world.rest("GET", "/v1/queues", undefined, { authorization: world.user.key.accessKeyId })).status).toBe(
    401,
  );
});

test("queue URLs work for the client that asked: directly, or through a proxy that changes the host and the path", async () => {
  const port = await freePort();
  const publicUrl = `http://127.0.0.1:${port}/queues`;
  await using behind = await createSqsWorld({ env: { SIGNALBOX_PUBLIC_URL: publicUrl } });
  await using proxy = createServer((request, response) => {
    const { method, url = "", headers } = request;
    const path = url.replace(/^\/queues\/?/, "/");
    const options = { method, agent: false, headers: { ...headers, host: new URL(behind.url).host } };
    const onward = forward(behind.url + path, options, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    request.pipe(onward);
  });
  await once(proxy.listen(port, "127.0.0.1"), "listening");
  const outside = new SqsUser(publicUrl, behind.clock, (await sqsUser(behind)).key);

  const url = await outside.createQueue("orders");
  const sent = await sendRequest(
    await outside.sign(outside.request("query", "SendMessage", { MessageBody: "a" }, url)),
  );

  expect(url).toMatch(new RegExp(`^${publicUrl}/\\d{12}/orders$`));
  expect(sent.status).toBe(200);
  expect((await outside.raw("json", "ListQueues")).text).toContain(url);
  expect((await behind.sqs.listQueues()).QueueUrls).toContain(url.replace(publicUrl, behind.url));
});
