import type { SMTPTransportOptions } from "nodemailer";
import { Refusal } from "./errors.ts";
import { EgressProxy } from "./outbound/egress-proxy.ts";
import { noGuard } from "./outbound/guards.ts";
import { openConnection, systemResolver } from "./outbound/open-connection.ts";
import type { Platform } from "./platform.ts";

export interface Mail {
  to: string | string[];
  subject: string;
  text: string;
}

const PATIENCE_MS = 10_000;

function socketsThrough(proxy: EgressProxy): SMTPTransportOptions["getSocket"] {
  const way = { guard: noGuard, resolve: systemResolver, proxy };
  return ({ host = "localhost", port, secure }, done) => {
    openConnection(way, host, Number(port) || (secure ? 465 : 587)).then(
      (connection) => done(null, { connection }),
      done,
    );
  };
}

/** Resolves when the operator's SMTP server has accepted the mail. */
export async function sendMail({ config }: Pick<Platform, "config">, mail: Mail): Promise<void> {
  if (!config.smtpUrl) throw new Refusal("unavailable", "No mail can be sent until SIGNALBOX_SMTP_URL is set.");
  const { createTransport } = await import("nodemailer");
  const { username, searchParams } = new URL(config.smtpUrl);
  const transport = createTransport({
    url: config.smtpUrl,
    // Somebody on the network could take STARTTLS out of the server's offer, and then read the password.
    requireTLS: username !== "" && searchParams.get("ignoreTLS") !== "true",
    connectionTimeout: PATIENCE_MS,
    greetingTimeout: PATIENCE_MS,
    socketTimeout: PATIENCE_MS,
    getSocket: config.proxy && socketsThrough(new EgressProxy(config.proxy)),
  });
  await transport.sendMail({ ...mail, from: config.mailFrom });
}
