import { formatExactTime } from "../ui/format.ts";
import type { Me } from "./use-me.ts";

export interface Notice {
  title: string;
  description: string;
}

type Membership = Me["tenants"][number];

export function noticeOfEnd({ name, cause, at }: Me["formerTenants"][number]): Notice {
  const when = formatExactTime(at);
  const wayBack = "An admin there can invite you again.";
  return {
    deleted: {
      title: `The tenant ${name} was deleted`,
      description: `Its queues and messages went with it, on ${when}.`,
    },
    removed: { title: `You were removed from ${name}`, description: `That was on ${when}. ${wayBack}` },
    left: { title: `You have left ${name}`, description: `That was on ${when}. ${wayBack}` },
  }[cause];
}

/** The person's membership of the tenant, or why its pages are closed to them. */
export function standingIn(tenant: string, me: Me): { membership: Membership } | { closed: Notice } {
  const membership = me.tenants.find(({ name }) => name === tenant);
  if (membership?.suspended) {
    const description =
      "Its members and tokens are refused until the operator resumes it, and this page then opens by itself. Nothing is deleted, and accepted messages are still delivered.";
    return { closed: { title: `The operator has suspended ${tenant}`, description } };
  }
  if (membership?.needsSignOn) {
    const description = `You are signed in as ${me.email}. Go through its provider to open it, for 12 hours at a time.`;
    return { closed: { title: `${tenant} requires single sign-on`, description } };
  }
  if (membership) return { membership };
  if (me.onlyTenant !== null && me.onlyTenant !== tenant) {
    const description = `You signed in through its provider, which opens no other tenant. For ${tenant}, sign in again.`;
    return { closed: { title: `This session is for ${me.onlyTenant} only`, description } };
  }
  const former = me.formerTenants.find(({ name }) => name === tenant);
  if (former) return { closed: noticeOfEnd(former) };
  // Whether there is such a tenant is no business of somebody who has not been in it.
  const description = `You are signed in as ${me.email}. Check the address, or ask an admin there for an invitation.`;
  return { closed: { title: `You are not a member of ${tenant}`, description } };
}
