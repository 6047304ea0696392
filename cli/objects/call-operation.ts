import type { Signalbox } from "../../client/index.ts";
import type { RestOperation } from "../../client/reference/operations.ts";
import type { Input } from "./field-options.ts";

function callOnce(client: Signalbox, { method, path, parameters }: RestOperation, input: Input): Promise<Input> {
  const body = { ...input };
  const query = new URLSearchParams();
  let url = path;
  for (const { name, in: place } of parameters) {
    delete body[name];
    if (place === "path") url = url.replace(`{${name}}`, encodeURIComponent(`${input[name]}`));
    else for (const value of [input[name] ?? []].flat()) query.append(name, `${value}`);
  }
  return client.request(method, query.size > 0 ? `${url}?${query}` : url, method === "GET" ? undefined : body);
}

/** With `everyPage`, follows the cursor and joins the lists. */
export async function callOperation(
  client: Signalbox,
  operation: RestOperation,
  input: Input,
  everyPage: boolean,
): Promise<Input> {
  const answer = await callOnce(client, operation, input);
  while (everyPage && answer.nextCursor) {
    const page = await callOnce(client, operation, { ...input, cursor: answer.nextCursor });
    for (const [key, value] of Object.entries(page)) {
      const earlier = answer[key];
      if (Array.isArray(earlier) && Array.isArray(value)) earlier.push(...value);
      else answer[key] = value;
    }
  }
  return answer;
}
