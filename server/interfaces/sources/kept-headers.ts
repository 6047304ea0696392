import type { IncomingHttpHeaders } from "node:http";
import { HeaderName } from "../../catalog/names.ts";
import { MAX_HEADER_CHARACTERS, MAX_HEADERS } from "../../engine/messages/put-options.ts";

const NEVER_KEPT = /cookie|authorization|api-?key|^(connection|keep-alive|transfer-encoding|content-(length|type))$/;

/** The request's headers, less credentials. If they exceed a message's limits, the longest are left out. */
export function keptHeaders(headers: IncomingHttpHeaders): Record<string, string> {
  let characters = 0;
  const kept = Object.entries(headers)
    .filter(([name]) => !NEVER_KEPT.test(name) && HeaderName.safeParse(name).success)
    .map(([name, value]) => ({ name, value: `${value}`, size: name.length + `${value}`.length }))
    .sort((a, b) => a.size - b.size)
    .slice(0, MAX_HEADERS)
    .filter(({ size }) => {
      characters += size;
      return characters <= MAX_HEADER_CHARACTERS;
    });
  return Object.fromEntries(kept.map(({ name, value }) => [name, value]));
}
