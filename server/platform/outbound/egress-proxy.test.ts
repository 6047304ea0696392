import { expect, test } from "vitest";
import { freePort } from "../../../test/free-port.ts";
import { MailServer } from "../../../test/mail-server.ts";
import { Receiver } from "../../../test/receiver.ts";
import { startTinyproxy } from "../../../test/tinyproxy.ts";
import { startTlsProxy, trustedAuthority } from "../../../test/tls.ts";
import { refused, signedIn } from "../../../test/visitor.ts";
import { createWorld } from "../../../test/world.ts";
import { systemClock } from "../clock.ts";
import type { ProxySettings } from "../config.ts";
import { sendMail } from "../mail.ts";
import { OutboundClient } from "./outbound-client.ts";

/** Of the names, only shop.test resolves here, and localhost only at the proxy. */
async function callThrough(
  proxy: Partial<ProxySettings> & { url: string },
  url: string,
  allowNetworks = ["127.0.0.1"],
) {
  const config = { allowNetworks, proxy: { resolves: false, bypass: [], ...proxy } };
  const resolve = async (name: string) => (name === "shop.test" ? [{ address: "127.0.0.1", family: 4 }] : []);
  const client = new OutboundClient({ clock: systemClock, config }, resolve);
  const request = { method: "POST", headers: {}, timeoutMs: 60_000, maxResponseBytes: 100, owner: { networks: [] } };
  return client.request({ ...request, url }).finally(() => client.close());
}

test("webhooks over HTTP and HTTPS, and mail, go through the proxy, and a private address is still refused", async () => {
  await using proxy = await startTinyproxy();
  await using mail = await MailServer.start();
  using authority = await trustedAuthority();
  const env = { SIGNALBOX_PROXY_URL: proxy.url, SIGNALBOX_ALLOW_NETWORKS: "127.0.0.1", SIGNALBOX_SMTP_URL: mail.url };
  await using world = await createWorld({ env });
  using secure = await startTlsProxy(await authority.issue("127.0.0.1"), () => world.receiver.url);
  await world.webhookTrigger({ queue: "plain" });
  await world.webhookTrigger({ queue: "secure", endpoint: { url: `${secure.url}/secure` } });
  await world.webhookTrigger({ queue: "private", endpoint: { url: world.receiver.url.replace(".0.1", ".0.2") } });

  const [blocked] = await world.put("private", "three");
  await world.put("plain", "one");
  await world.put("secure", "two");
  await world.runUntilIdle();
  await sendMail(world.services, { to: "owner@example.com", subject: "Hello", text: "four" });

  expect(world.receiver.bodies.toSorted()).toEqual(["one", "two"]);
  expect(mail.mails).toMatchObject([{ text: expect.stringContaining("four") }]);
  const timeline = JSON.stringify(await world.api.tracing.timeline.query({ id: blocked as string }));
  expect(timeline).toContain("127.0.0.2 is a loopback address");
  const targets = [world.receiver.url, secure.url, mail.url].map((url) => new URL(url).host);
  await expect.poll(() => proxy.tunnels().toSorted()).toEqual(targets.toSorted());
});

test("the proxy is given the address that was checked, unless it is to resolve names, or is bypassed", async () => {
  await using proxy = await startTinyproxy();
  await using receiver = await Receiver.start();
  const { port } = new URL(receiver.url);
  const { url } = proxy;

  expect(await callThrough({ url }, `http://shop.test:${port}/`)).toMatchObject({ status: 200 });
  expect(receiver.requests[0]?.headers.host).toBe(`shop.test:${port}`);
  expect(await callThrough({ url }, `http://localhost:${port}/`)).toMatchObject({ cause: "dns" });
  expect(await callThrough({ url, bypass: ["127.0.0.0/8"] }, receiver.url)).toMatchObject({ status: 200 });
  for (const resolves of [false, true])
    expect(await callThrough({ url, resolves }, `http://shop.test:${port}/`, [])).toMatchObject({ cause: "blocked" });
  expect(await callThrough({ url, resolves: true }, `http://localhost:${port}/`)).toMatchObject({ status: 200 });

  await expect.poll(proxy.tunnels).toEqual([`127.0.0.1:${port}`, `localhost:${port}`]);
});

test("a failure of the proxy is told from one of the host, and gives away neither its address nor its login", async () => {
  const [closed, forbidden] = [await freePort(), await freePort()];
  await using proxy = await startTinyproxy(`ConnectPort ${closed}`);
  const detail = async (url: string, port: number) => {
    const result = await callThrough({ url }, `http://shop.test:${port}/`);
    return result.kind === "failed" && result.cause === "proxy" && result.detail;
  };

  expect(await detail(proxy.url, closed)).toBe("The egress proxy answered 500: it could not connect to the host.");
  expect(await detail(proxy.url, forbidden)).toContain(`allow no CONNECT to this host on port ${forbidden}`);
  expect(await detail(proxy.url.replace("same", "wrong"), closed)).toContain("did not accept the login");
  expect(await detail(`http://127.0.0.1:${closed}`, closed)).toBe(
    "The egress proxy cannot be reached (ECONNREFUSED). The operator must mend that.",
  );
});

test("a network that is opened to one tenant stays closed to others, and closes again although connections are open", async () => {
  await using world = await createWorld({ env: { SIGNALBOX_ALLOW_NETWORKS: "" } });
  const other = await world.addTenant("other");
  const { operator } = (await signedIn(world, "owner", { operator: true })).api;
  const reaches = async () => {
    for (const tenant of [world, other]) await tenant.put("orders", tenant === world ? "acme" : "other");
    await world.runUntilIdle();
    return world.receiver.requests.splice(0).map(({ text }) => text);
  };
  for (const tenant of [world, other]) await tenant.webhookTrigger({ queue: "orders" });

  await expect(operator.changeTenant.mutate({ name: "acme", allowNetworks: ["127.1"] })).rejects.toMatchObject({
    ...refused("invalid_request"),
    message: expect.stringContaining('"127.1" is not an address'),
  });
  await operator.changeTenant.mutate({ name: "acme", allowNetworks: ["127.0.0.0/8"] });
  expect(await reaches()).toEqual(["acme"]);
  await operator.changeTenant.mutate({ name: "acme", removeNetworks: ["127.0.0.0/8"] });
  expect(await reaches()).toEqual([]);
});
