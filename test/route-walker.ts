import type { ProcedureInfo } from "../server/interfaces/api/describe-procedures.ts";

export type Credentials = Record<string, string>;
export type Input = Record<string, unknown>;
export interface Answer {
  label: string;
  status: number;
  text: string;
}

/** Calls routes with any credentials. `name` fills each part of a path that the input leaves out. */
export function routeWalker(url: () => string, name: string) {
  async function send(method: string, path: string, credentials: Credentials, body?: object): Promise<Answer> {
    const headers = { ...credentials, "content-type": "application/json" };
    const response = await fetch(url() + path, { method, headers, body: JSON.stringify(body) });
    return { label: `${method} ${path}`, status: response.status, text: await response.text() };
  }

  function overRest(route: string, credentials: Credentials, input: Input): Promise<Answer> {
    const [method = "", pattern = ""] = route.split(" ");
    const path = pattern.replace(/:(\w+)/g, (_, key) => encodeURIComponent(String(input[key] ?? name)));
    if (method !== "GET") return send(method, path, credentials, input);
    return send(method, `${path}?${new URLSearchParams(input as Record<string, string>)}`, credentials);
  }

  /** Calls each procedure over tRPC, and over REST if it has a route. */
  async function walk(
    walked: ProcedureInfo[],
    credentials: Credentials,
    inputsOf: (procedure: ProcedureInfo) => Input[],
  ): Promise<(Answer & ProcedureInfo)[]> {
    const answers: (Answer & ProcedureInfo)[] = [];
    for (const procedure of walked) {
      const { path, type, meta } = procedure;
      for (const input of inputsOf(procedure)) {
        const query = `?input=${encodeURIComponent(JSON.stringify(input))}`;
        const calls = [
          type === "query"
            ? send("GET", `/trpc/${path}${query}`, credentials)
            : send("POST", `/trpc/${path}`, credentials, input),
          ...(meta.rest ? [overRest(meta.rest, credentials, input)] : []),
        ];
        for (const answer of await Promise.all(calls)) answers.push({ ...procedure, ...answer });
      }
    }
    return answers;
  }

  return { send, overRest, walk };
}
