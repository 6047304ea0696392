import type { Entry } from "../../catalog/kinds.ts";
import type { Vault } from "../../platform/secrets.ts";

export const SECRET_PREFIX = "whsec_";

/** What an endpoint's `sealed` holds. */
export interface EndpointSecrets {
  secret: string;
  /** Earlier secrets, which still sign until their overlap ends. */
  retiring: { secret: string; until: number }[];
  /** The password, token, header value or client secret of its authentication. */
  credential?: string;
  /** The private key of its client certificate, as PEM. */
  key?: string;
  /** Its `headers` with their values. The settings have only the names. */
  headers?: Record<string, string>;
}

export function openSecrets(vault: Vault, endpoint: Entry<"endpoint">): EndpointSecrets {
  return vault.open<EndpointSecrets>(endpoint.sealed ?? "");
}
