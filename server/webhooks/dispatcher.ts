import type { SettingsHost } from "../catalog/change-settings.ts";
import type { Definition } from "../catalog/kinds.ts";
import { type CallHost, callEndpoint } from "./call-endpoint.ts";
import type { Outcome, WebhookCall } from "./outcome.ts";

export class Dispatcher {
  readonly #host: SettingsHost & CallHost;

  constructor(host: SettingsHost & CallHost) {
    this.#host = host;
  }

  async send(call: WebhookCall): Promise<Outcome> {
    if (call.endpoint.settings.paused) return { kind: "waiting", cause: "paused" };
    return callEndpoint(this.#host, call.endpoint, call);
  }

  reserve(endpoint: Definition<"endpoint">): number {
    return endpoint.settings.paused ? 0 : 128;
  }

  onRoom(_listener: (tenantId: number, endpointId: number) => void): void {}

  async start(): Promise<void> {}

  async stop(): Promise<void> {}
}
