// Prints each webhook whose signature is good. Usage: WEBHOOK_SECRET=whsec_… node examples/webhook-receiver.js [PORT]
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";

const webhook = new Webhook(process.env.WEBHOOK_SECRET ?? "");

createServer(async (request, response) => {
  const body = await buffer(request);
  try {
    webhook.verify(body, request.headers, { jsonParse: false });
    console.log(`Verified: ${body}`);
    response.end();
  } catch (error) {
    response.writeHead(401).end(error.message);
  }
}).listen(Number(process.argv[2] ?? 4000), "127.0.0.1", () => console.error("Listening for webhooks."));
