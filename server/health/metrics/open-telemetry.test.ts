import { expect, onTestFinished, test, vi } from "vitest";
import { Receiver } from "../../../test/receiver.ts";
import { createWorld } from "../../../test/world.ts";

test("a collector gets the put and its webhook in the sender's trace, with no body, label or secret", async () => {
  await using collector = await Receiver.start();
  vi.stubEnv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url);
  vi.stubEnv("OTEL_EXPORTER_OTLP_HEADERS", "x-team=queues");
  vi.stubEnv("OTEL_SERVICE_NAME", "signalbox-eu");
  onTestFinished(() => void vi.unstubAllEnvs());
  await using world = await createWorld();
  const { secret = "" } = await world.webhookTrigger({ queue: "orders" });
  const traceId = "5b8efff798038103d269b633813fc60c";

  const traceparent = `00-${traceId}-eee19b7ec3c1b174-01`;
  const put = await world.rest("POST", "/v1/queues/orders/messages?label=private-label", "private-body", {
    traceparent,
  });
  await world.runUntilIdle();
  await world.restart();

  expect(collector.requests[0]).toMatchObject({ path: "/v1/traces", headers: { "x-team": "queues" } });
  const sent = Buffer.concat(collector.requests.map(({ body }) => body));
  expect(sent.toString("hex").split(traceId)).toHaveLength(3);
  for (const text of ["signalbox-eu", "POST /v1/queues/:name/messages", "webhook", put.body.id])
    expect(`${sent}`).toContain(text);
  for (const text of ["private-", secret, world.token]) expect(`${sent}`).not.toContain(text);
});
