import type { Inputs, Kinds, Outputs } from "./server-types.ts";
import type { Transport } from "./transport.ts";

interface CallOptions {
  signal?: AbortSignal;
}

type Call<Input, Output> = (input: Input, options?: CallOptions) => Promise<Output>;

type Procedures<Kind, Input, Output> = Kind extends "query"
  ? { query: Call<Input, Output> }
  : Kind extends "mutation"
    ? { mutate: Call<Input, Output> }
    : { [Name in keyof Kind & keyof Input & keyof Output]: Procedures<Kind[Name], Input[Name], Output[Name]> };

export type Api = Procedures<Kinds, Inputs, Outputs>;

/**
 * Turns `api.queues.put.mutate(input)` into a call of tRPC's HTTP protocol. tRPC's own client would do that too, but
 * its types need its server and the TypeScript compiler installed beside it.
 */
export function createApi(transport: Transport): Api {
  async function call(method: string, path: string, body?: string, options?: CallOptions): Promise<unknown> {
    const answer = await transport.request<{ result: { data?: unknown } }>(method, `/trpc/${path}`, body, options);
    return answer.result.data;
  }

  function at(names: string[]): object {
    const path = names.join(".");
    const verbs: Record<string, Call<unknown, unknown>> = {
      query: async (input, options) => {
        const search = input === undefined ? "" : `?input=${encodeURIComponent(JSON.stringify(input))}`;
        return call("GET", path + search, undefined, options);
      },
      mutate: async (input, options) => call("POST", path, JSON.stringify(input), options),
    };
    // These two are not taken for procedure names, since `await` looks for "then" and JSON.stringify for "toJSON".
    const isName = (name: string): boolean => !(name in verbs) && name !== "then" && name !== "toJSON";
    return new Proxy(verbs, {
      get: (_, name) => (typeof name === "string" && isName(name) ? at([...names, name]) : Reflect.get(verbs, name)),
    });
  }

  return at([]) as Api;
}
