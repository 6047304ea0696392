import { once } from "node:events";
import { request } from "node:http";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { pipeline } from "node:stream";
import { getCACertificates, setDefaultCACertificates, type TLSSocket } from "node:tls";
import { generate } from "selfsigned";

export interface Certificate {
  cert: string;
  key: string;
}

interface IssueOptions {
  subject?: string;
  notBeforeDate?: Date;
  notAfterDate?: Date;
}

const ALGORITHMS = { keyType: "ec", algorithm: "sha256" } as const;

/** A private certificate authority that nobody trusts yet. */
export async function createAuthority(commonName = "Test authority") {
  const root = await generate([{ name: "commonName", value: commonName }], {
    ...ALGORITHMS,
    extensions: [{ name: "basicConstraints", cA: true, critical: true }],
  });
  return {
    cert: root.cert,
    /** For 127.0.0.1 if `name` is that address. */
    async issue(name: string, { subject = "Test server", ...validity }: IssueOptions = {}): Promise<Certificate> {
      const { cert, private: key } = await generate([{ name: "commonName", value: subject }], {
        ...ALGORITHMS,
        ...validity,
        ca: { cert: root.cert, key: root.private },
        extensions: [
          {
            name: "subjectAltName",
            altNames: [name === "127.0.0.1" ? { type: 7, ip: name } : { type: 2, value: name }],
          },
        ],
      });
      return { cert, key };
    },
  };
}

/** An authority that this process trusts until it is disposed of, as with NODE_EXTRA_CA_CERTS. */
export async function trustedAuthority() {
  const authority = await createAuthority();
  const before = getCACertificates();
  const distrust = (): void => setDefaultCACertificates(before);
  setDefaultCACertificates([authority.cert]);
  return { ...authority, distrust, [Symbol.dispose]: distrust };
}

/** A reverse proxy on loopback that ends TLS, and passes requests on in plain HTTP with the usual headers. */
export async function startTlsProxy(certificate: Certificate, upstream: () => string) {
  const handshakes: TLSSocket["servername"][] = [];
  const server = createServer(certificate, (incoming, outgoing) => {
    const forwarded = { "x-forwarded-for": incoming.socket.remoteAddress, "x-forwarded-proto": "https" };
    const options = { method: incoming.method, headers: { ...incoming.headers, ...forwarded }, agent: false };
    const onward = request(upstream() + incoming.url, options, (answer) => {
      outgoing.writeHead(answer.statusCode ?? 502, { ...answer.headers, connection: "keep-alive" });
      pipeline(answer, outgoing, () => undefined);
    });
    pipeline(incoming, onward, () => undefined);
  }).on("secureConnection", (socket) => handshakes.push(socket.servername));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return {
    port,
    url: `https://127.0.0.1:${port}`,
    /** The name that each connection asked for. */
    handshakes,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}
