import type { Engine } from "../../engine/engine.ts";
import { newMessageId } from "../../engine/messages/message.ts";
import { refuseRoute } from "../../engine/messages/put-messages.ts";
import { routeTo, sendAlong } from "../../engine/messages/route-to.ts";
import { requireSend } from "../../engine/routing/require-send.ts";
import type { QueueName } from "../../identity/tenants/grants.ts";
import type { Scope } from "../../identity/tenants/scope.ts";

/** Puts a traced message that is discarded at its destination. `target.name` may be QUEUE@MANAGER. */
export function sendProbe(engine: Engine, scope: Scope, target: QueueName): Promise<{ id: string; local: boolean }> {
  const { tenantId } = scope;
  const id = newMessageId(engine.clock.now());
  engine.allowance.spend(tenantId, 1, 0);
  return engine.committer.commit({
    tenantId,
    queueId: 0,
    refusable: true,
    apply(ledger) {
      requireSend(ledger.catalog(tenantId), scope, target.manager, target.name);
      const route = routeTo(ledger, tenantId, target.manager, target.name);
      if (route.kind === "noRoute") throw refuseRoute(route);
      const { id: queueId, manager: source, settings } = route.queue;
      const priority = settings.defaultPriority;
      const properties = {
        ...{ queueId, source, priority, sentAt: ledger.now, by: scope.actor.name },
        ...{ contentType: "text/plain", trace: true, probe: true },
      };
      const body = Buffer.alloc(0);
      ledger.store(tenantId, { id, label: "Route probe", correlationId: null, group: null, properties, body });
      if (route.destination) sendAlong(ledger, route, { messageId: id, priority, size: 0, group: null, data: {} });
      else ledger.record({ tenantId, queueId, messageId: id }, { type: "discarded", cause: "probe" }, true);
      return { id, local: !route.destination };
    },
  });
}
