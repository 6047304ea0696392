export interface ApiCall {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** From the root, with names already escaped: `/v1/queues/orders`. */
  path: string;
  /** A string is sent as plain text, and anything else as JSON. */
  body?: unknown;
}

function shellQuote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

export function curlLine(origin: string, { method, path, body }: ApiCall): string {
  const lines = [`curl -X ${method} ${shellQuote(origin + path)}`, `-H "Authorization: Bearer $SIGNALBOX_TOKEN"`];
  if (body !== undefined) {
    const [type, text] = typeof body === "string" ? ["text/plain", body] : ["application/json", JSON.stringify(body)];
    lines.push(`-H 'Content-Type: ${type}'`, `--data-raw ${shellQuote(text)}`);
  }
  return lines.join(" \\\n  ");
}
