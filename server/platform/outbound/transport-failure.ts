export type FailureCause =
  "blocked" | "dns" | "refused" | "unreachable" | "tls" | "timeout" | "reset" | "protocol" | "proxy";

export interface TransportFailure {
  kind: "failed";
  cause: FailureCause;
  /** A sentence for the person who owns the URL. */
  detail: string;
}

export class ConnectFailure extends Error {
  readonly failure: TransportFailure;

  constructor(cause: FailureCause, detail: string) {
    super(detail);
    this.failure = { kind: "failed", cause, detail };
  }
}

const UNTRUSTED = "The host's certificates do not lead to a trusted authority";

const KNOWN_CODES: [codes: RegExp, cause: FailureCause, detail: string][] = [
  [/^ECONNREFUSED/, "refused", "The connection was refused: nothing listens on that port"],
  [/^(EHOST|ENET|EADDR)/, "unreachable", "There is no route to the host"],
  [/^(ETIMEDOUT|UND_ERR_CONNECT_TIMEOUT)/, "timeout", "The host did not accept the connection in time"],
  [/^(ECONN|EPIPE|UND_ERR_(SOCKET|DESTROYED|CLOSED))/, "reset", "The connection was closed before an answer came"],
  [/^ERR_TLS_CERT_ALTNAME/, "tls", "The host's certificate is for another name"],
  [/^CERT_(HAS_EXPIRED|NOT_YET_VALID)/, "tls", "The host's certificate has expired, or is not valid yet"],
  [/SELF_SIGNED|^CERT_SIGNATURE_FAILURE|^UNABLE_TO_(GET_ISSUER|VERIFY)/, "tls", UNTRUSTED],
  [/ALERT_CERTIFICATE_REQUIRED/, "tls", "The host asks for a client certificate"],
  [/ALERT_(UNKNOWN_CA|\w*CERTIFICATE)/, "tls", "The host did not accept the client certificate"],
  [/CERT|TLS|SSL|SIGNATURE|ISSUER|^EPROTO/, "tls", "The TLS handshake failed"],
];

export function isUntrusted({ detail }: TransportFailure): boolean {
  return detail.startsWith(UNTRUSTED);
}

export function transportFailure(error: NodeJS.ErrnoException): TransportFailure {
  if (error instanceof ConnectFailure) return error.failure;
  const code = String(error.code);
  const [, cause, detail] = KNOWN_CODES.find(([codes]) => codes.test(code)) ?? [];
  if (cause) return { kind: "failed", cause, detail: `${detail} (${code}).` };
  return { kind: "failed", cause: "protocol", detail: `The HTTP exchange failed: ${error.message.slice(0, 200)}` };
}
