import { z } from "zod";
import type { QueueName } from "../identity/tenants/grants.ts";

export const MAIN_MANAGER = "main";
export const DEAD_LETTER_QUEUE = "SYSTEM.DEAD.LETTER";
export const JOURNAL_QUEUE = "SYSTEM.JOURNAL";
export const DEFAULT_INITIATION_QUEUE = "SYSTEM.DEFAULT.INITIATION.QUEUE";
export const CHANNEL_INITIATION_QUEUE = "SYSTEM.CHANNEL.INITQ";
/** The topic of what happens to subscriptions. It is made for its first subscription. */
export const EVENTS_TOPIC = "SYSTEM.EVENTS";
/** Stands for every customer where a message names one. */
export const ALL_CUSTOMERS = "*";
export const SYSTEM_QUEUES = [DEAD_LETTER_QUEUE, JOURNAL_QUEUE, DEFAULT_INITIATION_QUEUE, CHANNEL_INITIATION_QUEUE];

const NAME_RULE = "1 to 128 letters, digits and . _ - / %";

export const Name = z
  .string()
  .regex(/^[\w./%-]{1,128}$/, `must be ${NAME_RULE}`)
  .refine((name) => name !== "." && name !== "..", "cannot be . or .., which a URL cannot address");

/** `queue`, or `queue@MANAGER` for a queue on another manager. */
export const Address = z
  .string()
  .regex(/^[\w./%-]{1,128}(@[\w./%-]{1,128})?$/, `must be QUEUE or QUEUE@MANAGER, each ${NAME_RULE}`);

export function parseAddress(address: string, localManager: string): QueueName {
  const at = address.indexOf("@");
  return at < 0
    ? { name: address, manager: localManager }
    : { name: address.slice(0, at), manager: address.slice(at + 1) };
}

export function formatAddress({ name, manager }: QueueName): string {
  return `${name}@${manager}`;
}

/** The shortest address of an object as seen from a manager, which `parseAddress` reads back. */
export function addressFrom(localManager: string, object: QueueName): string {
  return object.manager === localManager ? object.name : formatAddress(object);
}

/** Text that PostgreSQL can store and give back unchanged. */
export function text(maxLength: number): z.ZodString {
  return z
    .string()
    .max(maxLength)
    .refine((value) => !value.includes("\0") && value.isWellFormed(), "cannot hold NUL or half of a surrogate pair");
}

export const Description = text(1000).default("");

export const LONGEST_LABEL = 249;
export const Label = text(LONGEST_LABEL);

export const HeaderName = z.string().regex(/^[\w!#$%&'*+.^`|~-]{1,128}$/, "must be an HTTP header name");
