import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import type Next from "next";
import { packageRoot } from "../../platform/package-root.ts";
import type { Platform } from "../../platform/platform.ts";
import { frameOriginsOf } from "../portal/settings.ts";

export type PageHandler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** The built dashboard, with its own copy of the parts of Next.js that it needs. The package has no other. */
const BUILD = join(packageRoot, ".next", "standalone");

async function loadNext(): Promise<PageHandler> {
  const requireFromBuild = createRequire(join(BUILD, "server.js"));
  // That copy of Next.js cannot read next.config.ts, so it gets its settings as it would from the build's own
  // server.js. We cannot run that file, which would listen on a port of its own.
  const { config } = requireFromBuild("./.next/required-server-files.json");
  process.env.__NEXT_PRIVATE_STANDALONE_CONFIG = JSON.stringify(config);
  const next: typeof Next = requireFromBuild("next");
  const app = next({ dev: false, dir: BUILD, quiet: true });
  await app.prepare();
  return app.getRequestHandler();
}

/** Styles may be inline, because menus, charts and the editor place themselves with them. Scripts may not. */
function contentSecurityPolicy(nonce: string, frameOrigins: string[]): string {
  return [
    "default-src 'self'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'`,
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "font-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    `frame-ancestors ${frameOrigins.join(" ") || "'none'"}`,
  ].join("; ");
}

function protect(request: IncomingMessage, response: ServerResponse, frameOrigins: string[]): void {
  const nonce = randomBytes(16).toString("base64");
  const policy = contentSecurityPolicy(nonce, frameOrigins);
  // Next.js takes the nonce for its scripts from the request.
  Object.assign(request.headers, { "content-security-policy": policy, "x-nonce": nonce });
  if (frameOrigins.length === 0) response.setHeader("x-frame-options", "DENY");
  response
    .setHeader("content-security-policy", policy)
    .setHeader("x-content-type-options", "nosniff")
    // The address of a page can hold a one-time link's token.
    .setHeader("referrer-policy", "same-origin")
    .setHeader("permissions-policy", "camera=(), microphone=(), geolocation=()")
    // Browsers heed it only over HTTPS.
    .setHeader("strict-transport-security", "max-age=31536000");
}

/** Next.js is loaded at the first page, so that a process that only moves messages starts sooner and stays smaller. */
export function dashboardPages(platform: Platform): PageHandler {
  let loaded: Promise<PageHandler> | undefined;
  return async (request, response) => {
    protect(request, response, await frameOriginsOf(platform, request.url ?? ""));
    loaded ??= loadNext().catch((error: unknown) => {
      // The next page tries again.
      loaded = undefined;
      throw error;
    });
    await (await loaded)(request, response);
  };
}
