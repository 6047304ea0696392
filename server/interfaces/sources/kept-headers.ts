import type { IncomingHttpHeaders } from "node:http";
import { HeaderName } from "../../catalog/names.ts";
import { MAX_HEADER_CHARACTERS, MAX_HEADERS } from "../../catalog/settings/message-options.ts";
import { eventHeaders } from "../../delivery/cloudevents/read-event.ts";
import { QUERY_HEADER } from "../../expressions/subject.ts";
import { headerText } from "../../platform/header-text.ts";

const CREDENTIAL = /cookie|authorization|api[-_]?key/i;
const QUERY_CREDENTIAL = /access[-_]?token|secret|password/i;
const OF_THE_TRANSFER = /^(connection|keep-alive|expect|transfer-encoding|content-(encoding|length|type))$/;

function keptQuery(query: string): string {
  const nameOf = (pair: string): string => pair.split("=", 1).join();
  const pairs = query.split("&");
  return pairs.filter((pair) => !CREDENTIAL.test(nameOf(pair)) && !QUERY_CREDENTIAL.test(nameOf(pair))).join("&");
}

/** Leaves out credentials, except for the header that holds the signature, whatever its name. */
export function withoutCredentials(
  { headers, query }: { headers: IncomingHttpHeaders; query: string },
  signatureHeader: string,
): { headers: IncomingHttpHeaders; query: string } {
  const kept = Object.entries(headers).filter(([name]) => name === signatureHeader || !CREDENTIAL.test(name));
  return { headers: Object.fromEntries(kept), query: keptQuery(query) };
}

/** The request's headers and query, less credentials. If they exceed a message's limits, the longest are left out. */
export function keptHeaders(headers: IncomingHttpHeaders, query: string, body: Buffer): Record<string, string> {
  const event = eventHeaders(headers, body);
  const given = Object.entries({ ...headers, [QUERY_HEADER]: keptQuery(query) || undefined }).flatMap(
    ([name, value]) => (value === undefined ? [] : [[name, headerText(value)] as const]),
  );
  let characters = 0;
  const kept = Object.entries({ ...Object.fromEntries(given), ...(typeof event === "object" && event) })
    .filter(([name]) => !CREDENTIAL.test(name) && !OF_THE_TRANSFER.test(name) && HeaderName.safeParse(name).success)
    .map(([name, value]) => ({ name, value, size: name.length + value.length }))
    .sort((a, b) => a.size - b.size)
    .slice(0, MAX_HEADERS)
    .filter(({ size }) => {
      characters += size;
      return characters <= MAX_HEADER_CHARACTERS;
    });
  return Object.fromEntries(kept.map(({ name, value }) => [name, value]));
}
