import { createPrivateKey } from "node:crypto";
import { expect, test, vi } from "vitest";
import { everyRow } from "../../../test/every-row.ts";
import { createAuthority } from "../../../test/tls.ts";
import { startTokenServer } from "../../../test/token-server.ts";
import { signedIn } from "../../../test/visitor.ts";
import { createWorld } from "../../../test/world.ts";
import { isUrlLocked } from "../../interfaces/portal/endpoints.ts";
import { basicCredentials } from "../../platform/outbound/basic-credentials.ts";

const name = "orders";
const authority = await createAuthority();
const host = await authority.issue("127.0.0.1");
const { cert: certificate, key } = await authority.issue("client.test");
const tls = { clientCertificate: { certificate, key }, certificateAuthority: authority.cert };

test("a client secret or key that is not given again goes nowhere new", async () => {
  await using world = await createWorld();
  const auth = { type: "oauth2" as const, tokenUrl: "https://login.invalid/acme/token", clientId: "acme" };
  const withSecret = { ...auth, clientSecret: "sesame" };
  const url = "https://api.invalid/orders";
  await world.api.endpoints.put.mutate({ name, url, auth: withSecret, ...tls });
  const refusal = async (patch: object) => (await world.rest("PATCH", `/v1/endpoints/${name}`, patch)).body.detail;
  const elsewhere = "https://mine.invalid/";
  const { clientCertificate } = tls;

  expect(await refusal({ url: elsewhere, clientCertificate })).toMatch(/^url: .* only to https:\/\/api.invalid\./);
  expect(await refusal({ url: elsewhere, auth: withSecret })).toMatch(/^url: the stored key .*clientCertificate.key/);
  for (const tokenUrl of [elsewhere, "https://login.invalid/mine/token"])
    expect(await refusal({ auth: { ...auth, tokenUrl }, clientCertificate })).toMatch(
      /^auth.tokenUrl: the stored client/,
    );
  expect(await refusal({ auth: { ...withSecret, tokenUrl: elsewhere } })).toMatch(/^auth.tokenUrl: the stored key/);
  expect(await refusal({ auth: { type: "bearer" } })).toMatch(/^auth.token: is needed/);
  expect(await refusal({ certificateAuthority: host.cert })).toMatch(/^certificateAuthority: .*auth.clientSecret/);
  expect(await refusal({ url: "http://api.invalid/", auth: { type: "none" } })).toMatch(/^url: must be https/);

  expect(
    await refusal({ url: `${url}/new`, auth: { ...auth, scope: "all" }, certificateAuthority: null }),
  ).toBeUndefined();
  expect(await refusal({ url: elsewhere, auth: withSecret, clientCertificate })).toBeUndefined();

  await world.api.topics.put.mutate({ name: "events" });
  await world.api.subscriptions.put.mutate({ name, topic: "events", webhook: { url, clientCertificate } });
  await world.api.subscriptions.patch.mutate({ name, webhook: { paused: true } });
  const moved = world.api.subscriptions.patch.mutate({ name, webhook: { url: elsewhere } });
  await expect(moved).rejects.toThrow(/^webhook.url: the stored key/);
  const catalog = await world.services.catalogs.fresh(world.scope.tenantId);
  expect(isUrlLocked(catalog.get("subscription", { name, manager: "main" }))).toBe(true);
});

test("no client secret, key or access token is shown, stored in the clear, logged or exported, even if echoed", async () => {
  const logged: string[] = [];
  using _log = vi.spyOn(process.stderr, "write").mockImplementation((line) => logged.push(`${line}`) > 0);
  await using world = await createWorld({ env: { SIGNALBOX_LOG_LEVEL: "debug" } });
  using server = await startTokenServer(host);
  const { auth } = server;
  const admin = await signedIn(world, "admin");
  const inbox = await world.api.inbox.url.query({});
  const echoing = { ...auth, tokenUrl: `${world.receiver.url}/token` };
  const combined = { ...tls, clientCertificate: { certificate: key + certificate } };
  await world.webhookTrigger({ queue: name, endpoint: { auth, ...combined } });
  await world.webhookTrigger({ queue: "inbox", endpoint: { auth, ...tls, ...inbox } });
  await world.webhookTrigger({ queue: "basic", endpoint: { auth: echoing } });
  await world.webhookTrigger({ queue: "body", endpoint: { auth: { ...echoing, clientAuthentication: "body" } } });
  world.receiver.respond = ({ headers: { authorization = "" }, text }) => ({
    status: 401,
    headers: { "x-got": authorization },
    body: JSON.stringify({ error: "echo", error_description: `${authorization} ${text}` }),
  });
  const paths = ["endpoints", "configuration"];
  const shown: unknown[] = [];
  for (const queue of [name, "inbox", "basic", "body"]) {
    const [id] = await world.put(queue, "x");
    await world.runUntilIdle();
    shown.push(await world.api.endpoints.test.mutate({ name: queue }));
    shown.push(await world.api.endpoints.patch.mutate({ name: queue, description: "Changed" }));
    paths.push(
      `messages/${id}/timeline`,
      ...["", "/attempts", "/changes", "/inbox"].map((it) => `endpoints/${queue}${it}`),
    );
  }
  shown.push((await world.rest("PATCH", `/v1/endpoints/${name}`, { certificateAuthority: key })).body);
  shown.push(await admin.api.accounts.audit.query({}));
  for (const path of paths) {
    const { status, body } = await world.rest("GET", `/v1/${path}`);
    expect(status, path).toBe(200);
    shown.push(body);
  }

  const all = [JSON.stringify(shown), await everyRow(world), ...logged].join("\n");
  const storedKey = `${createPrivateKey(key).export({ type: "pkcs8", format: "pem" })}`;
  const keyLines = [key, storedKey].map((pem) => pem.split("\n")[1] as string);
  expect(server.issued).toHaveLength(3);
  for (const echo of ["Bearer [secret]", "Basic [secret]", "client_secret=[secret]"]) expect(all).toContain(echo);
  for (const secret of ["sesame", basicCredentials(auth.clientId, auth.clientSecret), ...keyLines, ...server.issued])
    expect(all.includes(secret), secret).toBe(false);

  const { file } = await world.api.configuration.export.query({});
  expect(file.match(/_KEY\b/g)).toHaveLength(2);
  expect((await world.api.configuration.import.mutate({ file })).changes).toEqual([]);
  const other = await world.addTenant("other");
  await expect(other.api.configuration.import.mutate({ file })).rejects.toThrow(/ORDERS_KEY is not set/);
  const variables = file.match(/SIGNALBOX_\w+_(KEY|CLIENTSECRET)/g) ?? [];
  const env = Object.fromEntries(variables.map((it) => [it, it.endsWith("KEY") ? key : auth.clientSecret]));
  await other.api.configuration.import.mutate({ file, env });
  expect(await other.api.endpoints.test.mutate({ name: "inbox" })).toMatchObject({ delivered: true });
});
