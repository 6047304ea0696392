import { Signalbox } from "../client/index.ts";

export function serverUrl(): string {
  return process.env.SIGNALBOX_URL?.trim() || "http://127.0.0.1:3000";
}

export function connect(retrySeconds?: number): Signalbox {
  const token = process.env.SIGNALBOX_TOKEN?.trim();
  if (!token) {
    throw new Error(
      "Set SIGNALBOX_TOKEN to an API token. The dashboard's settings make one, as does `signalbox admin create-tenant`.",
    );
  }
  return new Signalbox({ url: serverUrl(), token, retrySeconds });
}
