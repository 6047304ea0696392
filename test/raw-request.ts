import { once } from "node:events";
import { connect, type Socket } from "node:net";
import type { RestAnswer, TenantClient } from "./tenant-client.ts";

/** A connection that sends exactly what it is given, and reads only when asked to. */
export class RawRequest {
  readonly socket: Socket;

  constructor({ url }: TenantClient, head: string) {
    this.socket = connect(Number(new URL(url).port), "127.0.0.1").on("error", () => undefined);
    this.socket.write(head, "latin1");
  }

  /** Everything up to the body. */
  static begin(tenant: TenantClient, route: string, ...headers: string[]): RawRequest {
    const token = tenant.token ? [`authorization: Bearer ${tenant.token}`] : [];
    return new RawRequest(tenant, [`${route} HTTP/1.1`, "host: 127.0.0.1", ...token, ...headers, "", ""].join("\r\n"));
  }

  send(...parts: (string | Buffer)[]): this {
    for (const part of parts) this.socket.write(part);
    return this;
  }

  /** Waits for the answer's first bytes, and leaves them unread. */
  async begun(): Promise<this> {
    if (this.socket.readableLength === 0) await once(this.socket, "readable");
    return this;
  }

  async answer(): Promise<RestAnswer> {
    let head = "";
    let body = "";
    for await (const chunk of this.socket) {
      body += (chunk as Buffer).toString("latin1");
      if (!head && body.includes("\r\n\r\n")) {
        head = body.slice(0, body.indexOf("\r\n\r\n"));
        body = body.slice(head.length + 4);
      }
      if (head && body.length >= Number(/content-length: (\d+)/i.exec(head)?.[1])) break;
    }
    const [status = "", ...fields] = head.split("\r\n");
    const headers = new Headers(fields.map((field) => field.split(": ", 2) as [string, string]));
    return { status: Number(status.split(" ")[1]), headers, body: JSON.parse(body) };
  }
}
