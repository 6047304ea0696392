import type pg from "pg";
import { badUrl, type UrlParameters } from "./read-url.ts";

const METHODS = ["password", "md5", "scram-sha-256", "none", "gss", "sspi", "oauth"];

function allowedMethods({ require_auth: list }: UrlParameters): string[] {
  if (!list) return METHODS;
  const excluding = list.startsWith("!");
  const named = list.split(",").map((method) => (excluding ? method.replace(/^!/, "") : method));
  if (!named.every((method) => METHODS.includes(method))) throw badUrl(`require_auth cannot be "${list}"`);
  return METHODS.filter((method) => named.includes(method) !== excluding);
}

/** Holds the server to `require_auth` and `channel_binding=require`. The link is cut before a password can be sent. */
export function guardLogin(client: pg.Client, parameters: UrlParameters): void {
  const { connection } = client;
  const allowed = allowedMethods(parameters);
  const refuse = (reason: string): void => {
    connection.stream.destroy();
    connection.emit("error", new Error(reason));
  };
  const check = (method: string, bound = false): void => {
    if (!allowed.includes(method)) refuse(`its way of logging in is "${method}", which require_auth does not allow`);
    else if (parameters.channel_binding === "require" && !bound) refuse("it does not offer channel binding");
  };
  let answered = false;
  const onAnswered = (method: string) => (): void => {
    answered = true;
    check(method);
  };
  connection.on("authenticationCleartextPassword", onAnswered("password"));
  connection.on("authenticationMD5Password", onAnswered("md5"));
  connection.on("authenticationSASL", ({ mechanisms }: { mechanisms: string[] }) =>
    check("scram-sha-256", Boolean(client.ssl) && mechanisms.includes("SCRAM-SHA-256-PLUS")),
  );
  // Only at the end of SCRAM has the server proved that it knows the password.
  connection.on("authenticationSASLFinal", () => {
    answered = true;
  });
  connection.once("readyForQuery", () => answered || check("none"));
}
