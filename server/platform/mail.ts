import { Refusal } from "./errors.ts";
import type { Platform } from "./platform.ts";

export interface Mail {
  to: string | string[];
  subject: string;
  text: string;
}

const PATIENCE_MS = 10_000;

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
  });
  await transport.sendMail({ ...mail, from: config.mailFrom });
}
