import type { ReactNode } from "react";
import { MessageLink } from "../messages/links.tsx";
import { defaultManager } from "../shell/paths.ts";
import { ButtonLink } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Section } from "../ui/card.tsx";
import { Code, CodeBlock } from "../ui/code-block.tsx";
import { DescriptionList } from "../ui/description-list.tsx";
import { formatBytes, formatExactTime } from "../ui/format.ts";
import { type RefusedRequest, remedyOf, senderOf } from "./refusal-data.ts";

const kinds = { put: "A put", batch: "A batch of puts", source: "A request to a source", sqs: "An SQS request" };

function Outcome({ refused }: { refused: RefusedRequest }): ReactNode {
  const { recovered, cause, code, canCheckAgain } = refused;
  if (recovered) {
    return (
      <Callout tone="success" title="Checked again, and its signature was right">
        {recovered.messageId ? (
          <>
            It was put as <MessageLink id={recovered.messageId} />.
          </>
        ) : (
          "It was not put: its event had been put already, or it held none."
        )}
      </Callout>
    );
  }
  const remedy = remedyOf(refused);
  return (
    <Callout
      tone="warning"
      title={cause}
      action={
        remedy && (
          <ButtonLink href={remedy.href} size="sm">
            {remedy.label}
          </ButtonLink>
        )
      }
    >
      {canCheckAgain && "It is kept whole, so it can be checked again once the source is mended."}
      {!canCheckAgain &&
        (code === "unavailable" || code === "internal"
          ? "It may have been stored all the same. Sent again with an idempotency key, it is stored once."
          : `${refused.kind === "sqs" ? "Nothing was changed" : "No message was stored"}. Only its sender can send it again.`)}
    </Callout>
  );
}

export function RefusalDetails({ refused }: { refused: RefusedRequest }): ReactNode {
  const { id, at, kind, sender, address, queue, manager, status, code, cause, size, bodyStart, recovered } = refused;
  return (
    <>
      <Outcome refused={refused} />
      <DescriptionList
        items={{
          What: kinds[kind],
          When: formatExactTime(at),
          From: senderOf(refused),
          "Token id": sender.type === "token" ? sender.id : undefined,
          Address: address,
          "Queue or topic": queue,
          Manager: manager && manager !== defaultManager ? manager : undefined,
          "Refused as": (
            <>
              {status} <Code>{code}</Code>
            </>
          ),
          Cause: recovered ? cause : undefined,
          [kind === "sqs" ? "Action" : "Label"]: refused.label ?? undefined,
          "Correlation id": refused.correlationId ?? undefined,
          Group: refused.group ?? undefined,
          Size: size === null ? undefined : formatBytes(size),
          Id: <Code>{id}</Code>,
        }}
      />
      {kind !== "sqs" && (
        <Section
          title={kind === "batch" ? "Start of the batch" : "Start of the body"}
          description={
            code === "invalid_signature" &&
            !recovered &&
            `It has not been verified: anybody who has the ${kind === "source" ? "URL" : "key's id"} can have sent it.`
          }
        >
          {bodyStart ? (
            <CodeBlock label="start of the body" code={bodyStart} />
          ) : (
            <p className="text-muted">
              {size === 0 ? "It was empty." : "None was kept: it was not text, or was not read."}
            </p>
          )}
        </Section>
      )}
    </>
  );
}
