import { LRUCache } from "lru-cache";
import { isAccessKeyId } from "../../../common/access-key-id.ts";
import { rowsOf, type Statement } from "../../platform/database.ts";
import { Refusal } from "../../platform/errors.ts";
import type { Platform } from "../../platform/platform.ts";
import { digestOf } from "../../platform/secrets.ts";
import type { Grant } from "./grants.ts";
import { Scope } from "./scope.ts";

interface Known {
  scope: Scope;
  expiresAt: number;
  usedAt: number;
  revoked: boolean;
}

export interface AccessKey {
  /** What a request's signature is checked with. A revoked key has none. */
  secret: string | undefined;
  /** Whose key it is, for recording a refusal. It grants no access. */
  holder: Pick<Scope, "tenantId" | "actor">;
  /** For a request whose signature is right. Refuses a key that is expired or revoked. */
  use(): Scope;
}

interface StoredToken {
  id: string;
  tenantId: number;
  name: string;
  grants: Grant[];
  sealedSecret: string | null;
  createdBy: string | null;
  expiresAt: Date | null;
  lastUsedAt: Date | null;
  revoked: boolean;
}

const findToken: Statement = {
  name: "find-token",
  text: `
    select t.id, t.tenant_id as "tenantId", t.name, t.grants, coalesce(p.name, t.created_by) as "createdBy",
      t.expires_at as "expiresAt", t.last_used_at as "lastUsedAt", t.sealed_secret as "sealedSecret", false as revoked
    from token t left join person p on p.id = t.created_by where t.digest = $1
    union all
    select id, tenant_id, name, '[]', null, null, null, null, true from revoked_token where digest = $1`,
};

const LAST_USE_PRECISION_MS = 60_000;

export const INVALID_TOKEN = "The API token is not valid. It may be mistyped or revoked.";

export function invalidToken(): Refusal {
  return new Refusal("unauthenticated", INVALID_TOKEN);
}

function tokenIn(authorization: string): string {
  return authorization.replace(/^bearer +/i, "");
}

/** The cache's key. Otherwise one token, padded in different ways, could fill the cache with headers of 64 KiB. */
function usualSpelling(authorization: string): string {
  return `Bearer ${tokenIn(authorization)}`;
}

function knownOf(token: StoredToken): Known {
  return {
    scope: Scope.ofToken({ ...token, createdBy: token.createdBy ?? undefined }),
    revoked: token.revoked,
    expiresAt: token.expiresAt?.getTime() ?? Number.POSITIVE_INFINITY,
    usedAt: token.lastUsedAt?.getTime() ?? 0,
  };
}

/**
 * Turns tokens and access keys into scopes. A token never changes, so an entry never goes stale. Whether the token is still
 * unrevoked is part of the tenant's settings, which every request checks.
 */
export class TokenCache {
  readonly #platform: Platform;
  readonly #known = new LRUCache<string, Known>({ max: 10_000 });
  /** Apart from the tokens, since a key's id is no secret and must never be recognised as an Authorization header. */
  readonly #keys = new LRUCache<string, AccessKey>({ max: 10_000 });

  constructor(platform: Platform) {
    this.#platform = platform;
    // Dropping the tenant's entries has a revoked token refused before its body is read, so that it cannot use up the
    // tenant's put rate.
    platform.notices.on("settings", (tenantIds) => {
      for (const [key, { scope }] of [...this.#known]) if (tenantIds.includes(scope.tenantId)) this.#known.delete(key);
      for (const [id, { holder }] of [...this.#keys]) if (tenantIds.includes(holder.tenantId)) this.#keys.delete(id);
    });
  }

  /** Authenticates without a query, if the token is in the cache. */
  recognise(authorization: string | undefined): Scope | undefined {
    if (!authorization) return undefined;
    const known = this.#known.get(authorization) ?? this.#known.get(usualSpelling(authorization));
    return known && this.#use(known);
  }

  async authenticate(authorization: string | undefined): Promise<Scope> {
    if (!authorization) throw new Refusal("unauthenticated", "Send an API token as `Authorization: Bearer TOKEN`.");
    return this.recognise(authorization) ?? this.#use(await this.#load(authorization));
  }

  /**
   * Whose token this is, if it has just been presented, even if it is expired or revoked. It is for recording a
   * refusal, and grants no access.
   */
  holderOf(authorization: string | undefined): Pick<Scope, "tenantId" | "actor"> | undefined {
    return this.#known.peek(usualSpelling(authorization ?? ""))?.scope;
  }

  /** Nothing, if there never was such a key. */
  async accessKey(accessKeyId: string): Promise<AccessKey | undefined> {
    return this.#keys.get(accessKeyId) ?? this.#loadKey(accessKeyId);
  }

  #use(known: Known, noun = "API token"): Scope {
    if (known.revoked) throw invalidToken();
    const { clock, prisma, activity } = this.#platform;
    const now = clock.now();
    if (now >= known.expiresAt) throw new Refusal("unauthenticated", `The ${noun} has expired.`);
    if (now - known.usedAt > LAST_USE_PRECISION_MS) {
      known.usedAt = now;
      const update = prisma.token.updateMany({
        where: { id: known.scope.actor.id },
        data: { lastUsedAt: new Date(now) },
      });
      activity.track(update).catch(() => undefined);
    }
    return known.scope;
  }

  async #load(authorization: string): Promise<Known> {
    const digest = digestOf(tokenIn(authorization));
    const [token] = await rowsOf<StoredToken>(this.#platform.pool, findToken, [digest]);
    if (!token) throw invalidToken();
    const known = knownOf(token);
    this.#known.set(usualSpelling(authorization), known);
    return known;
  }

  async #loadKey(accessKeyId: string): Promise<AccessKey | undefined> {
    if (!isAccessKeyId(accessKeyId)) return undefined;
    const [stored] = await rowsOf<StoredToken>(this.#platform.pool, findToken, [accessKeyId]);
    if (!stored) return undefined;
    const known = knownOf(stored);
    const key = {
      secret: stored.sealedSecret ? this.#platform.vault.open<string>(stored.sealedSecret) : undefined,
      holder: known.scope,
      use: () => this.#use(known, "access key"),
    };
    this.#keys.set(accessKeyId, key);
    return key;
  }
}
