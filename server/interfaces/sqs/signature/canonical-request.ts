import { posix } from "node:path";
import type { FastifyRequest } from "fastify";
import type { Field } from "../protocols/form-fields.ts";
import type { Signature } from "./read-signature.ts";

/** Where a client believes that it sent a request, which behind a proxy is not where it arrived. */
export interface Destination {
  host: string;
  path: string;
  /** What queue URLs begin with for this client. */
  origin: string;
}

/** By RFC 3986, which escapes five characters more than JavaScript does. */
function escaped(text: string): string {
  return encodeURIComponent(text).replace(/[!'()*]/g, (it) => `%${it.charCodeAt(0).toString(16).toUpperCase()}`);
}

function canonicalQuery(query: Field[]): string {
  // A space sorts before every character of an escaped name, as the end of a name must.
  return query
    .filter(([name]) => name !== "X-Amz-Signature")
    .map(([name, value]) => `${escaped(name)} ${escaped(value)}`)
    .sort()
    .join("&")
    .replaceAll(" ", "=");
}

function canonicalPath(path: string): string {
  // The path is escaped already, and is signed escaped once more.
  return path === "/" ? path : posix.normalize(path).split("/").map(escaped).join("/");
}

/** The text that a client hashes and signs. */
export function canonicalRequest(
  { method, raw }: FastifyRequest,
  { headers, query }: Signature,
  { host, path }: Destination,
  bodyHash: string,
): string {
  let lines = "";
  for (const name of headers) {
    const value = name === "host" ? host : (raw.headersDistinct[name]?.join(",") ?? "");
    lines += `${name}:${value.replace(/[ \t]+/g, " ")}\n`;
  }
  return `${method}\n${canonicalPath(path)}\n${canonicalQuery(query)}\n${lines}\n${headers.join(";")}\n${bodyHash}`;
}
