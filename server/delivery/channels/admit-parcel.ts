import { formatAddress, parseAddress } from "../../catalog/names.ts";
import type { Ledger } from "../../engine/commit/ledger.ts";
import { owedAfter } from "../../engine/messages/acknowledgements.ts";
import type { Channel } from "./find-channels.ts";
import type { Parcel } from "./parcel.ts";
import type { Reach } from "./reach.ts";
import { type Claim, isForged } from "./tickets.ts";

function faultOf(ledger: Ledger, receiver: Channel, reach: Reach, parcel: Parcel, claim?: Claim): string | undefined {
  const { class: kind, replyTo } = parcel.message.properties;
  const lacks = (queue: string): string => `The credential of the channel "${receiver.name}" does not list ${queue}.`;
  if (!reach.allowsPut(parcel.destination)) return lacks(`"${formatAddress(parcel.destination)}", or where it leads`);
  if (replyTo && !reach.allowsAnswer(parseAddress(replyTo, receiver.manager), parcel.destination))
    return lacks(`its reply queue "${replyTo}"`);
  if (kind !== "report") return undefined;
  if (!claim) return "It claims to be a report, and its body is not one.";
  if ("acknowledgement" in claim.report && parcel.message.correlationId !== claim.report.messageId)
    return "It claims to be an acknowledgement, and its correlation id is not that of the message in its body.";
  if (isForged(ledger, { tenantId: receiver.tenantId, queueId: receiver.id }, claim))
    return `It claims to report on ${claim.report.messageId}, which was not traced to its sender.`;
}

/**
 * Drops the request for acknowledgements if the credential does not allow their queue. The message itself is still
 * taken.
 */
function withAllowedAcknowledgements(reach: Reach, parcel: Parcel): Parcel {
  const { acknowledge, destination } = parcel;
  if (!acknowledge || reach.allowsAcknowledging(acknowledge.to, destination)) return parcel;
  return { ...parcel, acknowledge: undefined, unlistedReplyTo: true };
}

/**
 * Checks a message from another tenant against its channel's credential. One that fails gets a `fault`, and is
 * dead-lettered: it can then cause no more than a report of that.
 */
export function admitParcel(ledger: Ledger, receiver: Channel, reach: Reach, given: Parcel, claim?: Claim): Parcel {
  const parcel = withAllowedAcknowledgements(reach, given);
  const fault = parcel.fault ?? faultOf(ledger, receiver, reach, parcel, claim);
  const reportTo =
    parcel.reportTo && reach.allowsAnswer(parcel.reportTo, parcel.destination) ? parcel.reportTo : undefined;
  const { message } = parcel;
  if (fault) {
    const properties = { ...message.properties, class: undefined, acknowledgement: undefined, replyTo: undefined };
    // Without its reply queue, a redrive could not take the other acknowledgements over a further channel.
    const acknowledge = owedAfter(parcel.acknowledge, "arrival", "delivery", "expiry");
    return { ...parcel, fault, reportTo, acknowledge, message: { ...message, properties } };
  }
  const traced = claim?.tickets[0];
  if (!traced) return reportTo === parcel.reportTo ? parcel : { ...parcel, reportTo };
  const parent = { id: traced.messageId, relation: "report" } as const;
  return { ...parcel, reportTo, message: { ...message, properties: { ...message.properties, parent } } };
}
