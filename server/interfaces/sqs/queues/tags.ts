import type { QueueSettings } from "../../../catalog/settings/queue.ts";
import { MAX_TAGS, type SqsSettings } from "../../../catalog/settings/sqs.ts";
import { invalid } from "../parameter-errors.ts";
import { sqsOf, withSqs } from "./attributes.ts";

type Tags = SqsSettings["tags"];

const TAG_TEXT = /^[\p{L}\p{M}\p{N}\s_.:/=+@-]*$/u;
const TAG_RULE = "may only contain unicode letters, digits, whitespace, or one of these symbols: _ . : / = + - @";

function faultOf(queue: string, all: Tags, added: Tags): string | undefined {
  for (const [key, value] of Object.entries(added)) {
    if (key.length < 1 || key.length > 128) return "Tag keys must be between 1 and 128 characters in length.";
    if (value.length > 256) return "Tag values must be between 0 and 256 characters in length.";
    if (!TAG_TEXT.test(key)) return `Tag keys ${TAG_RULE}`;
    if (!TAG_TEXT.test(value)) return `Tag values ${TAG_RULE}`;
    if (/^aws:/i.test(key)) return "Caller is an end user and not allowed to mutate system tags";
  }
  if (Object.keys(all).length > MAX_TAGS) return `Too many tags added for queue ${queue}.`;
}

export function withTags(queue: string, settings: QueueSettings, added: Tags): QueueSettings {
  const tags = { ...sqsOf(settings).tags, ...added };
  const fault = faultOf(queue, tags, added);
  if (fault) throw invalid(fault);
  return withSqs(settings, { tags });
}

export function withoutTags(settings: QueueSettings, keys: string[]): QueueSettings {
  if (!settings.sqs) return settings;
  const kept = Object.entries(settings.sqs.tags).filter(([key]) => !keys.includes(key));
  return withSqs(settings, { tags: Object.fromEntries(kept) });
}
