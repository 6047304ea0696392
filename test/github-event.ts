import { createHmac, randomUUID } from "node:crypto";

/** Sends a source a new event as GitHub would, signed with this secret. Gives the answer's status. */
export async function sendGithubEvent(url: string, secret: string): Promise<number> {
  const body = "{}";
  const signature = `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
  const headers = { "x-hub-signature-256": signature, "x-github-delivery": randomUUID(), "x-github-event": "push" };
  const response = await fetch(url, { method: "POST", headers, body });
  await response.arrayBuffer();
  return response.status;
}
