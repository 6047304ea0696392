import type { PrismaClient } from "../../platform/generated/client.ts";
import { digestOf } from "../../platform/secrets.ts";

/** Rewrites every string under a key `token`, in a query's arguments or its result. */
function mapTokens<T>(value: T, change: (token: string) => string, inside = false): T {
  if (typeof value === "string") return inside ? (change(value) as T) : value;
  if (Array.isArray(value)) return value.map((item) => mapTokens(item, change, inside)) as T;
  if (value?.constructor !== Object) return value;
  const fields = Object.entries(value).map(([key, field]) => [
    key,
    mapTokens(field, change, inside || key === "token"),
  ]);
  return Object.fromEntries(fields) as T;
}

/** Better Auth would store a session's token as it is. Through this client, only its digest reaches the database. */
export function digestSessionTokens(prisma: PrismaClient): object {
  return prisma.$extends({
    query: {
      session: {
        async $allOperations({ args, query }) {
          const tokens = new Map<string, string>();
          const digested = mapTokens(args, (token) => {
            tokens.set(digestOf(token), token);
            return digestOf(token);
          });
          return mapTokens(await query(digested), (digest) => tokens.get(digest) ?? digest);
        },
      },
    },
  });
}
