import { buildDocument } from "../../server/interfaces/openapi/build-document.ts";
import type { OpenApiDocument } from "../../server/interfaces/openapi/document.ts";
import { appRouter } from "../../server/interfaces/routers/app-router.ts";

/** Help comes from this package's own routers, so that it needs neither a server nor a token. Only help loads them. */
export function ownDocument(): OpenApiDocument {
  return buildDocument(appRouter, "/");
}
