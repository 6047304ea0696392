import type { Prisma } from "../../platform/generated/client.ts";
import type { Platform } from "../../platform/platform.ts";
import type { Scope } from "./scope.ts";

export interface AuditRecord {
  /** Such as `queue.created` or `message.erased`. */
  action: string;
  subject: string;
  /** Never a secret. */
  before?: object;
  after?: object;
}

/** Pass the transaction that makes the change, where there is one. */
export async function recordAudit(
  database: Prisma.TransactionClient,
  scope: Scope,
  now: number,
  ...records: AuditRecord[]
): Promise<void> {
  await database.auditEntry.createMany({
    data: records.map((record) => ({
      tenantId: scope.tenantId,
      at: new Date(now),
      actor: { ...scope.actor },
      ...record,
    })),
  });
}

/** For a change that has been made outside any transaction of Prisma's, such as one in a queue. */
export function recordDone(
  { services, scope }: { services: Platform; scope: Scope },
  action: string,
  subjects: string[],
): Promise<void> {
  return recordAudit(services.prisma, scope, services.clock.now(), ...subjects.map((subject) => ({ action, subject })));
}
