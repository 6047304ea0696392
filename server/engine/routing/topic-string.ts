import { LONGEST_LABEL } from "../../catalog/names.ts";

/** As IBM MQ joins a topic object's string and an application's: with a slash, unless either is empty. */
export function ledLabel(topicString: string, label: string | null | undefined): string {
  return topicString && label ? `${topicString}/${label}` : topicString || (label ?? "");
}

export function labelTooLong(label: string): string {
  return `With the alias's topic string, the label has ${label.length} characters. It can have ${LONGEST_LABEL}.`;
}
