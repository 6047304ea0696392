import { EventEmitter, once } from "node:events";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { SMTPServer } from "smtp-server";

interface ReceivedMail {
  to: string[];
  /** With its headers, and with quoted-printable undone. */
  text: string;
}

/** A real SMTP server on loopback. */
export class MailServer {
  readonly mails: ReceivedMail[] = [];
  readonly #events = new EventEmitter();
  readonly #server = new SMTPServer({
    disabledCommands: ["AUTH", "STARTTLS"],
    disableReverseLookup: true,
    onData: async (stream, { envelope }, done) => {
      const raw = (await text(stream)).replaceAll("=\r\n", "").replaceAll("=3D", "=");
      this.mails.push({ to: envelope.rcptTo.map(({ address }) => address), text: raw });
      done();
      this.#events.emit("mail");
    },
  });

  static async start(): Promise<MailServer> {
    const server = new MailServer();
    await once(server.#server.listen(0, "127.0.0.1"), "listening");
    return server;
  }

  get url(): string {
    return `smtp://127.0.0.1:${(this.#server.server.address() as AddressInfo).port}`;
  }

  /** Waits for the `count`-th mail, and gives it. */
  async received(count: number): Promise<ReceivedMail> {
    while (this.mails.length < count) await once(this.#events, "mail");
    return this.mails[count - 1] as ReceivedMail;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return new Promise((resolve) => this.#server.close(resolve));
  }
}
