import { EventEmitter, once } from "node:events";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { SMTPServer } from "smtp-server";
import type { Certificate } from "./tls.ts";

/** With these it demands a login. With a certificate it offers STARTTLS, or with `secure` speaks TLS from the start. */
interface Protection {
  certificate?: Certificate;
  login: { username: string; password: string };
  secure?: boolean;
}

interface ReceivedMail {
  to: string[];
  /** With its headers, and with quoted-printable undone. */
  text: string;
}

/** A real SMTP server on loopback. */
export class MailServer {
  readonly mails: ReceivedMail[] = [];
  /** Every try, right or wrong. */
  readonly logins: { secure: boolean }[] = [];
  readonly #events = new EventEmitter();
  readonly #protection: Protection | undefined;
  readonly #server: SMTPServer;

  private constructor(protection?: Protection) {
    this.#protection = protection;
    this.#server = new SMTPServer({
      ...protection?.certificate,
      secure: protection?.secure,
      disabledCommands: [...(protection ? [] : ["AUTH"]), ...(protection?.certificate ? [] : ["STARTTLS"])],
      disableReverseLookup: true,
      // So that it is the client that must wait for TLS.
      allowInsecureAuth: true,
      onAuth: ({ username, password }, { secure }, done) => {
        this.logins.push({ secure });
        const right = username === protection?.login.username && password === protection?.login.password;
        done(right ? null : new Error("Wrong user or password"), { user: username });
      },
      onData: async (stream, { envelope }, done) => {
        const raw = (await text(stream)).replaceAll("=\r\n", "").replaceAll("=3D", "=");
        this.mails.push({ to: envelope.rcptTo.map(({ address }) => address), text: raw });
        done();
        this.#events.emit("mail");
      },
      // A client that rejects the certificate is an error to the server.
    }).on("error", () => undefined);
  }

  static async start(protection?: Protection): Promise<MailServer> {
    const server = new MailServer(protection);
    await once(server.#server.listen(0, "127.0.0.1"), "listening");
    return server;
  }

  get url(): string {
    const { login, secure } = this.#protection ?? {};
    const user = login ? `${encodeURIComponent(login.username)}:${encodeURIComponent(login.password)}@` : "";
    return `${secure ? "smtps" : "smtp"}://${user}127.0.0.1:${(this.#server.server.address() as AddressInfo).port}`;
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
