import { subscribe } from "node:diagnostics_channel";

// Loaded into each server with --import, so that the receiver can tell which process made a call.

export const CALLER_HEADER = "chaos-caller";

if (process.argv.includes("start")) {
  subscribe("undici:request:create", (created) => {
    const { request } = created as { request: { addHeader(name: string, value: string): void } };
    request.addHeader(CALLER_HEADER, `${process.pid}`);
  });
}
