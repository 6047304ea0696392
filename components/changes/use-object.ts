import { type UseMutationOptions, useQueryClient } from "@tanstack/react-query";
import { readEtag } from "../../common/etag.ts";
import type { ShownKind } from "../../server/catalog/shown-kind.ts";
import { problemOf } from "../api/problem.ts";
import { useTRPC } from "../api/trpc.ts";

/** Any named object, as the server gave it. */
export interface Versioned {
  name: string;
  manager?: string;
  etag: string;
}

type Procedures = Pick<ReturnType<typeof useTRPC>["queues"], "get" | "changes" | "putBack">;

/** A try fails only if somebody else saved between our read and our write, so a few are enough. */
const MOST_TRIES = 5;

/** The procedures that every kind has. They take the same input for all kinds. */
export function useProcedures(kind: ShownKind): Procedures {
  return useTRPC()[kind === "process" ? "processes" : (`${kind}s` as const)] as Procedures;
}

export function wasRemade(seen: Versioned, latest: Versioned): boolean {
  return readEtag(seen.etag).created !== readEtag(latest.etag).created;
}

/** `catchUp` is given each newer version, and throws if the change must not be made on it. */
type OnLatest = <Seen extends Versioned, Output>(
  seen: Seen,
  attempt: (ifMatch: string) => Promise<Output>,
  catchUp: (latest: Seen) => void,
) => Promise<Output>;

/** Makes a change on the version that was seen. If the object has changed since, reads it and tries on that. */
export function useOnLatest(kind: ShownKind): OnLatest {
  const { get } = useProcedures(kind);
  const queryClient = useQueryClient();
  return async (seen, attempt, catchUp) => {
    const { name, manager } = seen;
    for (let { etag } = seen, tries = 1; ; tries++) {
      try {
        return await attempt(etag);
      } catch (error) {
        if (problemOf(error).code !== "precondition_failed" || tries === MOST_TRIES) throw error;
        const latest: Versioned = await queryClient
          .fetchQuery(get.queryOptions({ name, manager }, { staleTime: 0 }))
          .catch(() => Promise.reject(error));
        catchUp(latest as typeof seen);
        etag = latest.etag;
      }
    }
  };
}

/**
 * For a patch that turns one setting on or off. Somebody else can only have set it the same way or changed another
 * setting, so the patch is refused only if the object has been deleted, or deleted and made again.
 */
export function useSwitch<Output, Failure, Input, Context>(
  kind: ShownKind,
  object: Versioned,
  patch: UseMutationOptions<Output, Failure, Input, Context>,
): typeof patch {
  const onLatest = useOnLatest(kind);
  const send = patch.mutationFn as NonNullable<typeof patch.mutationFn>;
  function refuseRemade(latest: Versioned): void {
    if (wasRemade(object, latest))
      throw new Error(`The ${kind} "${object.name}" has been deleted and made again. Nothing was done.`);
  }
  return {
    ...patch,
    mutationFn: (input, context) => onLatest(object, (ifMatch) => send({ ...input, ifMatch }, context), refuseRemade),
  };
}
