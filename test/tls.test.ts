import { expect, test } from "vitest";
import { sendMail } from "../server/platform/mail.ts";
import { addManagers, pair } from "./links.ts";
import { MailServer } from "./mail-server.ts";
import { startTlsProxy, trustedAuthority } from "./tls.ts";
import { PASSWORD, signedIn, Visitor } from "./visitor.ts";
import { signedWith } from "./webhook-checks.ts";
import { createWorld } from "./world.ts";

const DAY_MS = 86_400_000;

const send = (smtpUrl: string) =>
  sendMail(
    { config: { smtpUrl, mailFrom: "signalbox@example.com" } },
    { to: "a@example.com", subject: "s", text: "t" },
  );

test("webhooks go over TLS by name, signed, on a connection that is used again", async () => {
  using authority = await trustedAuthority();
  await using world = await createWorld();
  using proxy = await startTlsProxy(await authority.issue("localhost"), () => world.receiver.url);
  const endpoint = { url: `https://localhost:${proxy.port}/hooks` };
  const { secret } = await world.webhookTrigger({ queue: "orders", serialized: true, endpoint });
  world.receiver.respond = ({ response }) => response.writeContinue() ?? 200;
  const bodies = ["one", "x".repeat(2 ** 20), "three", "four"];

  await world.put("orders", ...bodies);
  await world.runUntilIdle();

  expect(world.receiver.bodies).toEqual(bodies);
  expect(world.receiver.requests.every((request) => signedWith(secret, request))).toBe(true);
  expect(new Set(proxy.handshakes)).toEqual(new Set(["localhost"]));
  expect(proxy.handshakes.length).toBeLessThanOrEqual(2);
  expect(await world.depth("orders")).toBe(0);
});

test("a certificate for another name, out of date or from an unknown authority gets nothing, and the cause is named", async () => {
  using authority = await trustedAuthority();
  await using world = await createWorld();
  const callWith = async (certificate) => {
    using proxy = await startTlsProxy(certificate, () => world.receiver.url);
    await world.api.endpoints.put.mutate({ name: "shop", url: proxy.url });
    const { cause, detail } = (await world.rest("POST", "/v1/endpoints/shop/test")).body;
    return `${cause}: ${detail}`;
  };
  const past = { notBeforeDate: new Date(Date.now() - 2 * DAY_MS), notAfterDate: new Date(Date.now() - DAY_MS) };

  expect(await callWith(await authority.issue("shop.example"))).toMatch(/^tls: .*for another name/);
  expect(await callWith(await authority.issue("127.0.0.1", past))).toMatch(/^tls: .*expired/);
  authority.distrust();
  expect(await callWith(await authority.issue("127.0.0.1"))).toMatch(/^tls: .*trusted authority/);
  expect(world.receiver.requests).toEqual([]);
});

test("a channel pairs by the public HTTPS address of another installation, and transfers through its proxy", async () => {
  using authority = await trustedAuthority();
  using proxy = await startTlsProxy(await authority.issue("127.0.0.1"), () => far.url);
  await using far = await createWorld({ env: { SIGNALBOX_PUBLIC_URL: proxy.url } });
  await using near = await createWorld();
  await addManagers(far, { HQ: null });
  await far.queue("orders", { manager: "HQ" });
  await pair([near, "main"], [far, "HQ"], { url: proxy.url });

  await near.put("orders@HQ", "one", "two");
  await near.runUntilIdle();

  expect(await far.drain("orders", "HQ")).toMatchObject([{ body: "one" }, { body: "two" }]);
  expect(proxy.handshakes).not.toEqual([]);
});

test.each([false, true])("mail logs in only once the connection is secure (TLS from the start: %s)", async (secure) => {
  using authority = await trustedAuthority();
  const login = { username: "mail@example.com", password: "p@ss:w/rd 100%" };
  await using smtp = await MailServer.start({ certificate: await authority.issue("127.0.0.1"), login, secure });

  await send(smtp.url);
  await expect(send(smtp.url.replace("100", "200"))).rejects.toThrow(/Invalid login/);
  authority.distrust();
  await expect(send(smtp.url)).rejects.toThrow(/certificate/);

  expect(smtp.mails).toMatchObject([{ to: ["a@example.com"] }]);
  expect(smtp.logins).toEqual([{ secure: true }, { secure: true }]);
});

test("a mail server that offers no TLS is given the password only if the URL asks for that", async () => {
  await using smtp = await MailServer.start({ login: { username: "mail", password: "sesame" } });

  await expect(send(smtp.url)).rejects.toThrow(/STARTTLS/);
  expect(smtp.logins).toEqual([]);

  await send(`${smtp.url}?ignoreTLS=true`);
  expect(smtp.logins).toEqual([{ secure: false }]);
});

test("behind a proxy that ends TLS, the session's cookie is Secure, and works until sign-out", async () => {
  using authority = await trustedAuthority();
  using proxy = await startTlsProxy(await authority.issue("127.0.0.1"), () => world.url);
  await using world = await createWorld({
    env: { SIGNALBOX_PUBLIC_URL: proxy.url, SIGNALBOX_TRUST_PROXY: "127.0.0.1" },
  });
  await signedIn(world, "owner");
  const visitor = new Visitor(proxy.url);

  const answer = await visitor.auth("sign-in/email", { email: "owner@example.com", password: PASSWORD });

  const [cookie, ...attributes] = `${answer.headers.getSetCookie()}`.split("; ");
  expect(cookie).toMatch(/^__Secure-signalbox\./);
  expect(attributes).toEqual(expect.arrayContaining(["Secure", "HttpOnly", "SameSite=Lax"]));
  expect(await visitor.api.queues.put.mutate({ name: "orders" })).toMatchObject({ name: "orders" });
  const overHttp = new Visitor(world.url, visitor.cookies);
  await expect(overHttp.api.queues.put.mutate({ name: "other" })).rejects.toThrow(/Origin/);
  await visitor.auth("sign-out");
  expect(visitor.cookies.size).toBe(0);
});
