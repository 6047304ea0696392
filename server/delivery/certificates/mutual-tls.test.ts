import { once } from "node:events";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import type { TLSSocket } from "node:tls";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { TenantClient } from "../../../test/tenant-client.ts";
import { createAuthority, trustedAuthority } from "../../../test/tls.ts";
import { startTokenServer } from "../../../test/token-server.ts";
import { createWorld, type World } from "../../../test/world.ts";

const DAY = 86_400;
const authority = await createAuthority();
const host = await authority.issue("127.0.0.1");
const demanding = { ...host, ca: authority.cert, requestCert: true };

let world: World;
beforeAll(async () => {
  world = await createWorld();
});
afterAll(() => world[Symbol.asyncDispose]());

/** Answers with the subject of the caller's certificate, and the number of its connection. */
async function startHost(rejectUnauthorized = true) {
  const sockets: TLSSocket[] = [];
  const server = createServer({ ...demanding, rejectUnauthorized }, ({ socket }, response) => {
    const { subject } = (socket as TLSSocket).getPeerCertificate();
    response.end(`${subject?.CN ?? "nobody"} on ${sockets.indexOf(socket as TLSSocket) + 1}`);
  }).on("secureConnection", (socket) => sockets.push(socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, [Symbol.dispose]: () => server.close().closeAllConnections() };
}

async function client(subject: string, issuer = authority, notAfterDate?: Date) {
  const { cert, key } = await issuer.issue("client.test", { subject, ...(notAfterDate && { notAfterDate }) });
  return { certificate: cert, key };
}

async function answerTo(name: string, tenant: TenantClient = world): Promise<string | undefined> {
  const { response, cause, detail } = await tenant.api.endpoints.test.mutate({ name });
  return response ?? `${cause}: ${detail}`;
}

test("each thing that mutual TLS lacks is named, and the message goes once all is there", async () => {
  using server = await startHost();
  const name = "bank";
  const { patch } = world.api.endpoints;
  await world.webhookTrigger({ queue: name, endpoint: { url: server.url } });
  await world.put(name, "x");
  await world.runUntilIdle();

  expect(await answerTo(name)).toMatch(/^tls: .* do not lead to a trusted authority/);
  await patch.mutate({ name, certificateAuthority: authority.cert });
  expect(await answerTo(name)).toMatch(/^tls: The host asks for a client certificate/);
  await patch.mutate({ name, clientCertificate: await client("stranger", await createAuthority("Other")) });
  expect(await answerTo(name)).toMatch(/not accept the client certificate/);
  const { certificates } = await patch.mutate({ name, clientCertificate: await client("acme") });
  expect(certificates).toMatchObject({
    client: { subject: "CN=acme", issuer: "CN=Test authority" },
    authorities: [{ subject: "CN=Test authority" }],
  });
  await world.advance(60);
  expect(await world.api.endpoints.health.query({ name })).toMatchObject({ delivered: 1 });
});

test("a connection or session that has a client certificate serves no other endpoint or tenant", async () => {
  using server = await startHost(false);
  const other = await world.addTenant("other");
  const settings = { url: server.url, certificateAuthority: authority.cert };
  const clientCertificate = await client("acme");
  await world.api.endpoints.put.mutate({ name: "a", ...settings, clientCertificate });
  await world.api.endpoints.put.mutate({ name: "twin", ...settings, clientCertificate });
  await world.api.endpoints.put.mutate({ name: "bare", ...settings });
  await other.api.endpoints.put.mutate({ name: "a", ...settings });
  await other.api.endpoints.put.mutate({ name: "public", url: server.url });

  const round = async () => [
    await answerTo("a"),
    await answerTo("twin"),
    await answerTo("bare"),
    await answerTo("a", other),
  ];
  const apart = ["acme on 1", "acme on 2", "nobody on 3", "nobody on 4"];
  expect([await round(), await round()]).toEqual([apart, apart]);
  await world.api.endpoints.patch.mutate({ name: "a", clientCertificate: null });
  expect(await answerTo("a")).toBe("nobody on 5");
  expect(await answerTo("public", other)).toMatch(/trusted authority/);
});

test("the token server gets the client certificate, and may have a public authority, which the URL may not", async () => {
  using publicAuthority = await trustedAuthority();
  using server = await startHost();
  using privateTokens = await startTokenServer(demanding);
  using publicTokens = await startTokenServer({ ...demanding, ...(await publicAuthority.issue("127.0.0.1")) });
  const settings = { name: "both", certificateAuthority: authority.cert, clientCertificate: await client("acme") };

  for (const { auth } of [privateTokens, publicTokens]) {
    await world.api.endpoints.put.mutate({ ...settings, url: server.url, auth });
    expect(await answerTo("both")).toMatch(/^acme on/);
  }
  await world.api.endpoints.put.mutate({ ...settings, url: publicTokens.issuer });
  expect(await answerTo("both")).toMatch(/trusted authority/);
});

test("a certificate's end is announced, and then stops calls but not changes", async () => {
  using server = await startHost();
  const name = "ending";
  const clientCertificate = await client("acme", authority, new Date(world.clock.now() + 20 * DAY * 1000));
  await world.api.endpoints.put.mutate({
    name,
    url: server.url,
    certificateAuthority: authority.cert,
    clientCertificate,
  });
  const state = async () => (await world.api.monitoring.status.query({ kind: "endpoint", name })).state;

  expect(await state()).toBe("untried");
  await world.advance(10 * DAY);
  expect(await state()).toBe("certificateExpiring");
  await world.advance(11 * DAY);
  expect(await state()).toBe("certificateExpired");
  expect(await answerTo(name)).toMatch(/^certificate: The client certificate "CN=acme" expired at /);
  await world.api.endpoints.patch.mutate({ name, paused: true });
  await world.api.endpoints.patch.mutate({ name, clientCertificate: await client("renewed") });
  expect(await answerTo(name)).toMatch(/^renewed on/);
});
