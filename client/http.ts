export interface HttpRequest {
  method: string;
  path: string;
  body: string | undefined;
  signal: AbortSignal | undefined;
  /** How long the server may take to answer. */
  timeoutMs: number;
}

export interface HttpResponse {
  status: number;
  retryAfter: string | null | undefined;
  text: string;
}

/** HTTP to one server, with the same headers on every request. Node.js and fetch-based runtimes each have their own. */
export interface Connections {
  send(request: HttpRequest): Promise<HttpResponse>;
  close(): void;
}

export function timedOut(): Error {
  return new Error("it did not answer in time");
}
