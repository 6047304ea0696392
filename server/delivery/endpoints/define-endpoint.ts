import type { Draft } from "../../catalog/draft.ts";
import type { EndpointInput } from "./endpoint-input.ts";
import { sealSecrets } from "./seal-secrets.ts";

/** Creates or replaces. Returns the signing secret of an endpoint that is new. */
export function defineEndpoint(draft: Draft, { name, ...input }: EndpointInput): { secret?: string } {
  draft.scope.require("manage");
  const before = draft.find("endpoint", name);
  const { settings, sealed, secret } = sealSecrets(draft, input, before);
  draft.put("endpoint", { name }, settings, sealed);
  return before ? {} : { secret };
}
