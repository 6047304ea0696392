import type { IncomingMessage, ServerResponse } from "node:http";
import { packageRoot } from "../platform/package-root.ts";

export type PageHandler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

async function loadNext(): Promise<PageHandler> {
  const { default: next } = await import("next");
  const app = next({ dev: false, dir: packageRoot, quiet: true });
  await app.prepare();
  return app.getRequestHandler();
}

/** Next.js is loaded at the first page, so that a process that only moves messages starts sooner and stays smaller. */
export function dashboardPages(): PageHandler {
  let loaded: Promise<PageHandler> | undefined;
  return async (request, response) => {
    loaded ??= loadNext();
    await (await loaded)(request, response);
  };
}
