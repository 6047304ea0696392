import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createSecureContext } from "node:tls";
import { generate } from "selfsigned";

const { cert, private: key } = await generate([{ name: "commonName", value: "127.0.0.1" }], {
  keyType: "ec",
  algorithm: "sha256",
  // Type 7 is an IP address.
  extensions: [{ name: "subjectAltName", altNames: [{ type: 7, ip: "127.0.0.1" }] }],
});

/** What the HTTPS receivers serve with. */
export const secureContext = createSecureContext({ cert, key });

/** The environment in which a Node.js process trusts those receivers. */
export async function trustingReceivers(folder: string): Promise<NodeJS.ProcessEnv> {
  const path = join(folder, "receivers.pem");
  await writeFile(path, cert);
  return { NODE_EXTRA_CA_CERTS: path };
}
