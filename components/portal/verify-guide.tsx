"use client";

import { type ReactNode, useState } from "react";
import { Card } from "../ui/card.tsx";
import { Code, CodeBlock } from "../ui/code-block.tsx";
import { Segmented } from "../ui/segmented.tsx";

const examples = {
  "Node.js": `// npm install standardwebhooks
import { Webhook } from "standardwebhooks";

const webhook = new Webhook(process.env.WEBHOOK_SECRET);

// Throws if the request is forged or too old.
const event = webhook.verify(rawBody, request.headers);`,
  Python: `# pip install standardwebhooks
import os
from standardwebhooks import Webhook

webhook = Webhook(os.environ["WEBHOOK_SECRET"])

# Raises if the request is forged or too old.
event = webhook.verify(raw_body, request.headers)`,
  "By hand": `key      = base64_decode(the secret after "whsec_")
signed   = webhook-id + "." + webhook-timestamp + "." + raw body
expected = "v1," + base64(hmac_sha256(key, signed))

Accept the request if both of these hold:
- webhook-signature, split at spaces, has expected in it
  (compare in constant time)
- webhook-timestamp, in Unix seconds, is within 5 minutes of now`,
};

const options = (Object.keys(examples) as (keyof typeof examples)[]).map((value) => ({ value, label: value }));

export function VerifyGuide({ batched }: { batched: boolean }): ReactNode {
  const [language, setLanguage] = useState<keyof typeof examples>("Node.js");
  return (
    <Card
      title="Verify the signature"
      actions={<Segmented label="Language" value={language} onChange={setLanguage} options={options} />}
    >
      <p>
        Anyone can send a request to your URL, so check each one before you act on it. Requests are signed as{" "}
        <a href="https://www.standardwebhooks.com" target="_blank" rel="noreferrer" className="link">
          Standard Webhooks
        </a>{" "}
        describes, which has libraries for most languages.
      </p>
      <CodeBlock label="example" code={examples[language]} />
      <ul className="list-disc space-y-1 pl-4 text-muted">
        <li>Verify the body exactly as it arrived, before any parsing.</li>
        <li>Answer with a 2xx status quickly. Anything else counts as a failure.</li>
        {batched ? (
          <>
            <li>
              Events come in batches: <Code>{'{"data": [{"id", "label", "body"}, …]}'}</Code>. The label is the event
              type.
            </li>
            <li>
              An event can arrive more than once. Its <Code>id</Code> stays the same, so you can skip repeats.
            </li>
            <li>
              To have only some sent again, answer 200 with{" "}
              <Code>{'{"batchItemFailures": [{"itemIdentifier": ID}]}'}</Code>.
            </li>
          </>
        ) : (
          <>
            <li>
              An event can arrive more than once. Its <Code>webhook-id</Code> header stays the same, so you can skip
              repeats.
            </li>
            <li>
              The event type is in the <Code>signalbox-label</Code> header.
            </li>
          </>
        )}
      </ul>
    </Card>
  );
}
