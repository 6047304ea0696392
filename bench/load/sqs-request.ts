import { createHmac, hash } from "node:crypto";
import type { KeyPair } from "../../server/identity/tenants/access-key.ts";
import { postRequest } from "./exchange.ts";

function hmac(key: Buffer, text: string): Buffer {
  return createHmac("sha256", key).update(text).digest();
}

/** Makes requests with the headers that boto3 signs, at a small part of an SDK's cost. They are good for 15 minutes. */
export function sqsRequests(port: number, keys: KeyPair): (action: string, input: object) => Buffer {
  const time = new Date().toISOString().replace(/[-:]|\.\d+/g, "");
  const scope = [time.slice(0, 8), "us-east-1", "sqs", "aws4_request"];
  const key = scope.reduce(hmac, Buffer.from(`AWS4${keys.secretAccessKey}`));
  return (action, input) => {
    const body = JSON.stringify(input);
    const headers = {
      "content-type": "application/x-amz-json-1.0",
      host: `127.0.0.1:${port}`,
      "x-amz-date": time,
      "x-amz-target": `AmazonSQS.${action}`,
      "x-amzn-query-mode": "true",
    };
    const names = Object.keys(headers).join(";");
    const lines = Object.entries(headers).map(([name, value]) => `${name}:${value}\n`);
    const digest = hash("sha256", `POST\n/\n\n${lines.join("")}\n${names}\n${hash("sha256", body)}`);
    const signature = hmac(key, `AWS4-HMAC-SHA256\n${time}\n${scope.join("/")}\n${digest}`).toString("hex");
    const authorization = `AWS4-HMAC-SHA256 Credential=${keys.accessKeyId}/${scope.join("/")}, SignedHeaders=${names}, Signature=${signature}`;
    return postRequest("/", { ...headers, authorization }, body);
  };
}
