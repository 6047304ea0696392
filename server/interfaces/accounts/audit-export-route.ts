import { Readable } from "node:stream";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import { outerPaths, tenantPaths, withQuery } from "../../../common/dashboard-paths.ts";
import { type AuditEntry, AuditFilter, readAudit } from "../../identity/tenants/read-audit.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import { invalidInput, Refusal } from "../../platform/errors.ts";
import type { Services } from "../api/services.ts";
import { contextOf } from "../http/context.ts";

const ExportRequest = AuditFilter.extend({ format: z.enum(["jsonl", "csv"]).default("jsonl") });

/** A spreadsheet runs a cell that begins as a formula does, unless an apostrophe comes first. */
function csvCell(text: string): string {
  return `"${text.replace(/^(?=\s*[=+\-@])/, "'").replaceAll('"', '""')}"`;
}

function csvLine({ id, at, actor, action, subject, before, after }: AuditEntry): string {
  const changes = [before, after].map((settings) => (settings === null ? "" : JSON.stringify(settings)));
  const cells = [id, at, actor.type, actor.name, action, subject, ...changes, actor.id, actor.createdBy ?? ""];
  return `${cells.map(csvCell).join(",")}\r\n`;
}

const formats = {
  jsonl: { type: "application/x-ndjson", head: "", line: (entry: AuditEntry): string => `${JSON.stringify(entry)}\n` },
  // Without the byte order mark, Excel does not read UTF-8.
  csv: {
    type: "text/csv; charset=utf-8",
    head: "\ufeffid,at,actor type,actor,action,subject,before,after,actor id,token made by\r\n",
    line: csvLine,
  },
};

async function* lines(
  services: Services,
  scope: Scope,
  request: z.infer<typeof ExportRequest>,
): AsyncGenerator<string> {
  const { head, line } = formats[request.format];
  yield head;
  for (let cursor: string | null | undefined; cursor !== null; ) {
    const page = await readAudit(services, scope, { ...request, cursor, limit: 500 });
    yield page.entries.map(line).join("");
    cursor = page.nextCursor;
  }
}

async function adminScope(services: Services, request: FastifyRequest, reply: FastifyReply): Promise<Scope> {
  const scope = await contextOf(services, request, reply).authenticate();
  (await services.catalogs.fresh(scope.tenantId)).admit(scope);
  scope.require("admin");
  return scope;
}

/** A browser would show a refusal as bare JSON. The page that the export is made from can say what has happened. */
function pageThatExplains({ url }: FastifyRequest, { code }: Refusal): string {
  const query = new URLSearchParams(url.split("?")[1]);
  const { settings } = tenantPaths(query.get("tenant") || undefined);
  const page = withQuery(settings, { tab: "audit", search: query.get("search") });
  return code === "unauthenticated" ? outerPaths.signIn(page, { ended: true }) : page;
}

export function addAuditExportRoute(http: FastifyInstance, services: Services): void {
  http.get("/v1/audit/export", async (request, reply) => {
    const scope = await adminScope(services, request, reply).catch((error: unknown) => {
      if (error instanceof Refusal && request.headers.accept?.includes("text/html")) return error;
      throw error;
    });
    if (scope instanceof Refusal) return reply.redirect(pageThatExplains(request, scope));
    const parsed = ExportRequest.safeParse(request.query);
    if (!parsed.success) throw invalidInput(parsed.error);
    const { format } = parsed.data;
    return reply
      .type(formats[format].type)
      .headers({ "content-disposition": `attachment; filename="audit.${format}"`, "x-content-type-options": "nosniff" })
      .send(Readable.from(lines(services, scope, parsed.data), { objectMode: false }));
  });
}
