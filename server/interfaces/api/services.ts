import type { Dispatcher } from "../../delivery/webhooks/dispatcher.ts";
import type { Engine } from "../../engine/engine.ts";
import type { Lanes } from "../../engine/lanes/lanes.ts";
import type { Sweep } from "../../engine/lanes/sweep.ts";
import type { MessageLoader } from "../../engine/messages/message-loader.ts";
import type { Waiters } from "../../engine/readers/waiters.ts";
import type { RefusalRecorder } from "../../history/refusals/recorder.ts";
import type { TokenCache } from "../../identity/tenants/token-cache.ts";
import type { OutboundClient } from "../../platform/outbound/outbound-client.ts";

/** All that a feature can use. */
export interface Services extends Engine {
  tokens: TokenCache;
  refusals: RefusalRecorder;
  lanes: Lanes;
  sweep: Sweep;
  outbound: OutboundClient;
  dispatcher: Dispatcher;
  waiters: Waiters;
  /** For receives. The lanes have their own, so that a backlog never holds up a reader. */
  loader: MessageLoader;
}
