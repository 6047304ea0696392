import { once } from "node:events";
import { mkdtempDisposable, writeFile } from "node:fs/promises";
import { type AddressInfo, connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { createServer } from "node:tls";
import { generate } from "selfsigned";
import { expect, test } from "vitest";
import { startInstallation } from "../../../test/killable-installation.ts";
import { addManagers, pair } from "../../../test/links.ts";
import { createWorld } from "../../../test/world.ts";

/** The manager HQ with the queue `orders`, behind a proxy that ends TLS with a self-signed certificate. */
async function receiverBehindTls() {
  const far = await createWorld();
  await addManagers(far, { HQ: null });
  await far.queue("orders", { manager: "HQ" });
  const { cert, private: key } = await generate([{ name: "commonName", value: "receiver" }], {
    keyType: "ec",
    algorithm: "sha256",
    extensions: [{ name: "subjectAltName", altNames: [{ type: 7, ip: "127.0.0.1" }] }],
  });
  const proxy = createServer({ cert, key }, (socket) =>
    pipeline(socket, connect(Number(new URL(far.url).port), "127.0.0.1"), socket, () => undefined),
  );
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  return {
    ...{ far, cert, url: `https://127.0.0.1:${(proxy.address() as AddressInfo).port}` },
    async [Symbol.asyncDispose]() {
      proxy.close();
      await far[Symbol.asyncDispose]();
    },
  };
}

test("a sender that trusts the receiver's certificate transfers over HTTPS", async () => {
  await using receiver = await receiverBehindTls();
  await using folder = await mkdtempDisposable(join(tmpdir(), "certificate-"));
  const authority = join(folder.path, "authority.pem");
  await writeFile(authority, receiver.cert);
  await using sender = await startInstallation({ NODE_EXTRA_CA_CERTS: authority });
  await pair([sender.tenant, "main"], [receiver.far, "HQ"], { url: receiver.url });

  await sender.tenant.put("orders@HQ", "in private");

  expect(await receiver.far.receive("orders", { manager: "HQ", waitSeconds: 20 })).toMatchObject([
    { body: "in private" },
  ]);
});

test("a sender that does not trust it keeps the message, and its status names the cause and the fix", async () => {
  await using receiver = await receiverBehindTls();
  await using near = await createWorld();
  const { sender } = await pair([near, "main"], [receiver.far, "HQ"], { url: receiver.url });

  await near.put("orders@HQ", "in private");
  await near.runUntilIdle();

  expect(await near.api.channels.get.query(sender)).toMatchObject({
    state: "retrying",
    depth: 1,
    summary: expect.stringMatching(/SELF_SIGNED_CERT.*NODE_EXTRA_CA_CERTS/),
  });
  expect(await receiver.far.depth("orders", "HQ")).toBe(0);
});
