import { z } from "zod";
import type { Scope } from "../identity/tenants/scope.ts";
import { invalidField, Refusal } from "../platform/errors.ts";
import { digestOf, type Vault } from "../platform/secrets.ts";

const PREFIX = "pre_";

export const PreviewInput = z
  .string()
  .max(2 ** 20)
  .optional()
  .describe("From a dry run of the same request. It then does no more than that dry run showed.");

export const PreviewOutput = z
  .string()
  .optional()
  .describe("Of a dry run. Send it with the real request, which then does no more than is shown here.");

/**
 * Binds a request to what its dry run showed. The dry run seals that into a `preview`, and the real request brings it
 * back. Nothing is stored, so any process can take it.
 */
export class Previews<Shown> {
  readonly #vault: Vault;
  readonly #request: string;

  /** `request` names the operation, and has every input that decides what it touches. */
  constructor({ services, scope }: { services: { vault: Vault }; scope: Scope }, ...request: unknown[]) {
    this.#vault = services.vault;
    this.#request = digestOf(JSON.stringify([scope.tenantId, request]));
  }

  seal(shown: Shown): string {
    const sealed = this.#vault.seal({ request: this.#request, shown });
    return PREFIX + Buffer.from(sealed, "base64").toString("base64url");
  }

  /** What the dry run showed. Undefined if the request has no `preview`, and so is not held to one. */
  open(preview: string | undefined): Shown | undefined {
    if (preview === undefined) return undefined;
    try {
      const { request, shown } = this.#vault.open<{ request: string; shown: Shown }>(preview.slice(PREFIX.length));
      if (request === this.#request) return shown;
    } catch {
      // Not a preview at all, which is refused in the same words.
    }
    throw invalidField("preview", "must come from a dry run of the same request. Nothing was changed.");
  }
}

/**
 * Whether a count has grown enough to ask the caller again. On a busy queue it always grows a little, and that must not
 * make confirming impossible.
 */
export function hasClearlyGrown(shown: number, now: number): boolean {
  return now > shown * 1.1 + 10;
}

/** For a request that would now do more than its dry run showed. `change` says what is different. */
export function outdated(change: string): Refusal {
  return new Refusal("conflict", `${change} since you last looked, so nothing was changed.`, { field: "preview" });
}
