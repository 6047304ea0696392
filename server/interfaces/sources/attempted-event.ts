import type { Engine } from "../../engine/engine.ts";
import { type Content, MAX_WHOLE_BYTES } from "../../history/refusals/refused.ts";
import { Refusal } from "../../platform/errors.ts";
import type { Attempt } from "../http/note-refusal.ts";
import { incoming, type SourceRequest } from "./accept-request.ts";
import { withoutCredentials } from "./kept-headers.ts";
import { providers } from "./providers.ts";
import type { SourceId } from "./source-url.ts";

/** What a request that a source refused meant to put. None of it has been verified. */
export function attemptedEvent(engine: Engine, source: SourceId, sent: SourceRequest, error: Error): Attempt {
  const { catalogs, vault } = engine;
  const code = error instanceof Refusal ? error.code : undefined;
  const content = (): Content => {
    const { settings } = catalogs.cached(source.tenantId).byId("source", source.id) ?? {};
    const { body, coded } = sent;
    if (!settings || body.length + (coded?.length ?? 0) > MAX_WHOLE_BYTES) return {};
    const { id: correlationId, type: label } = providers[settings.provider].event(incoming(sent), settings);
    if (code !== "invalid_signature") return { label, correlationId };
    const signatureHeader = settings.provider === "hmac" ? settings.hmac.header.toLowerCase() : "";
    const sealed = vault.seal(withoutCredentials(sent, signatureHeader));
    return { label, correlationId, whole: { sealed, body, coded } };
  };
  const ownCause = code === "not_found" ? "The source has been deleted." : undefined;
  return { kind: "source", source, cause: error.cause instanceof Refusal ? error.cause.message : ownCause, content };
}
