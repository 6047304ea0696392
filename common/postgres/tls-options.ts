import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { type ConnectionOptions, checkServerIdentity, type SecureVersion } from "node:tls";
import { badUrl, type UrlParameters } from "./read-url.ts";

/** Where libpq looks, in ~/.postgresql, for a file that the URL does not name. */
const USUAL_FILES = {
  sslrootcert: "root.crt",
  sslcrl: "root.crl",
  sslcert: "postgresql.crt",
  sslkey: "postgresql.key",
};

function readTlsFile(parameters: UrlParameters, name: keyof typeof USUAL_FILES): string | undefined {
  const file = parameters[name] ?? join(homedir(), ".postgresql", USUAL_FILES[name]);
  if (!parameters[name] && !existsSync(file)) return undefined;
  try {
    return readFileSync(file, "utf8");
  } catch (error) {
    throw badUrl(`the ${name} file ${file} cannot be read (${(error as NodeJS.ErrnoException).code})`);
  }
}

/** The ways to reach a host over TCP, in the order that `sslmode` has them tried. `false` is without TLS. */
export function tlsChoices(parameters: UrlParameters, host: string): (ConnectionOptions | false)[] {
  const system = parameters.sslrootcert === "system";
  const mode = parameters.sslmode ?? (system ? "verify-full" : "prefer");
  if (system && mode !== "verify-full") throw badUrl("sslrootcert=system needs sslmode=verify-full");
  if (parameters.sslnegotiation === "direct" && ["disable", "allow", "prefer"].includes(mode))
    throw badUrl("sslnegotiation=direct needs sslmode=require or stronger");
  if (mode === "disable") return [false];

  const ca = system ? undefined : readTlsFile(parameters, "sslrootcert");
  const cert = parameters.sslcertmode === "disable" ? undefined : readTlsFile(parameters, "sslcert");
  // A public authority signs for anyone, so without one of the user's own the name is checked under verify-ca too.
  const checksName = mode === "verify-full" || !ca;
  const tls: ConnectionOptions = {
    ca,
    crl: ca && readTlsFile(parameters, "sslcrl"),
    cert,
    key: cert && readTlsFile(parameters, "sslkey"),
    passphrase: parameters.sslpassword,
    minVersion: parameters.ssl_min_protocol_version as SecureVersion | undefined,
    maxVersion: parameters.ssl_max_protocol_version as SecureVersion | undefined,
    rejectUnauthorized: mode.startsWith("verify") || ca !== undefined,
    checkServerIdentity: (_address, certificate) => (checksName ? checkServerIdentity(host, certificate) : undefined),
  };
  if (mode === "allow") return [false, tls];
  return mode === "prefer" ? [tls, false] : [tls];
}
