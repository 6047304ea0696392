import { type Connections, type HttpRequest, type HttpResponse, timedOut } from "../http.ts";

/** Takes the place of ../connections.ts in the build for fetch-based runtimes, which pool connections themselves. */
export function openConnections(server: URL, headers: Record<string, string>): Connections {
  async function send({ method, path, body, signal, timeoutMs }: HttpRequest): Promise<HttpResponse> {
    const stop = new AbortController();
    const abort = (): void => stop.abort(timedOut());
    const timer = setTimeout(abort, timeoutMs);
    signal?.addEventListener("abort", abort);
    try {
      // A redirect that was followed would turn a put into a GET, and could carry the token elsewhere.
      const options = { method, headers, body, signal: stop.signal, redirect: "manual" } as const;
      const response = await fetch(server.origin + path, options);
      return { status: response.status, retryAfter: response.headers.get("retry-after"), text: await response.text() };
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    }
  }

  return { send, close: () => undefined };
}
