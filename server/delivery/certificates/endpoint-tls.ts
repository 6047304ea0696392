import { X509Certificate } from "node:crypto";
import { createSecureContext, type SecureContext } from "node:tls";
import type { EndpointSettings } from "../../catalog/settings/endpoint.ts";
import type { OutboundResult } from "../../platform/outbound/exchange.ts";
import type { OutboundClient, OutboundRequest } from "../../platform/outbound/outbound-client.ts";
import { isUntrusted } from "../../platform/outbound/transport-failure.ts";
import { type CertificateFacts, factsOf } from "./describe-certificates.ts";

/** Many servers refuse a client certificate by closing the connection, with no TLS alert to say why. */
const SILENT_REFUSAL = "A host may also do that if it does not accept the client certificate.";

/** The client certificate and authority of one revision of an endpoint. No other endpoint shares its connections. */
export class EndpointTls {
  readonly #client: CertificateFacts | undefined;
  readonly #endsAt: number;
  readonly #identity: { cert?: string; key?: string };
  readonly #authority: string | undefined;
  #own: SecureContext | undefined;
  #public: SecureContext | undefined;

  constructor({ clientCertificate, certificateAuthority }: EndpointSettings, key: string | undefined) {
    const cert = clientCertificate?.certificate;
    this.#client = cert ? factsOf(new X509Certificate(cert)) : undefined;
    this.#endsAt = this.#client ? Date.parse(this.#client.endsAt) : Number.POSITIVE_INFINITY;
    this.#identity = { cert, key };
    this.#authority = certificateAuthority ?? undefined;
  }

  /** Gives a sentence for the history if the client certificate has expired. */
  expiry(now: number): string | undefined {
    if (now <= this.#endsAt) return undefined;
    return `The client certificate "${this.#client?.subject}" expired at ${this.#client?.endsAt}, so no call was made.`;
  }

  /** If the endpoint names an authority, only that one is trusted. It may be an intermediate authority. */
  async request(outbound: OutboundClient, request: OutboundRequest): Promise<OutboundResult> {
    const ca = this.#authority;
    this.#own ??= createSecureContext({ ...this.#identity, ...(ca && { ca, allowPartialTrustChain: true }) });
    const result = await outbound.request({ ...request, tls: this.#own });
    const mayBeRefusal = this.#client && result.kind === "failed" && result.cause === "reset";
    return mayBeRefusal ? { ...result, detail: `${result.detail} ${SILENT_REFUSAL}` } : result;
  }

  /**
   * Also trusts the public authorities, since a private API often has a public token server. It takes a second
   * handshake, because a context with both kinds would need its own copy of every public root.
   */
  async requestTrustingPublic(outbound: OutboundClient, request: OutboundRequest): Promise<OutboundResult> {
    const result = await this.request(outbound, request);
    if (!this.#authority || result.kind !== "failed" || !isUntrusted(result)) return result;
    this.#public ??= createSecureContext(this.#identity);
    return outbound.request({ ...request, tls: this.#public });
  }
}
