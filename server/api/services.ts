import type { PgBoss } from "pg-boss";
import type { Lanes } from "../lanes/lanes.ts";
import type { Sweep } from "../lanes/sweep.ts";
import type { Engine } from "../messages/engine.ts";
import type { MessageLoader } from "../messages/message-loader.ts";
import type { OutboundClient } from "../platform/outbound/outbound-client.ts";
import type { Waiters } from "../readers/waiters.ts";
import type { TokenCache } from "../tenants/token-cache.ts";
import type { Dispatcher } from "../webhooks/dispatcher.ts";

/** All that a feature can use. */
export interface Services extends Engine {
  tokens: TokenCache;
  boss: PgBoss;
  lanes: Lanes;
  sweep: Sweep;
  outbound: OutboundClient;
  dispatcher: Dispatcher;
  waiters: Waiters;
  /** For receives. The lanes have their own, so that a backlog never holds up a reader. */
  loader: MessageLoader;
}
