import { buildDocument } from "../../server/openapi/build-document.ts";
import type { OpenApiDocument } from "../../server/openapi/document.ts";
import { appRouter } from "../../server/router.ts";

/** Help comes from this package's own routers, so that it needs neither a server nor a token. Only help loads them. */
export function ownDocument(): OpenApiDocument {
  return buildDocument(appRouter, "/");
}
