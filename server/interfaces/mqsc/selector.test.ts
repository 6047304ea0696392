import { expect, test } from "vitest";
import { wantsLabel } from "../../delivery/topics/label-pattern.ts";
import { compileConditions, evaluateConditions } from "../../expressions/conditions.ts";
import { createSubject, type MessageFacts } from "../../expressions/subject.ts";
import { conditionOfSelector } from "./selector.ts";
import { wantedByCharacters, wantedByLevels } from "./topic-conditions.ts";

function verdictOn(condition: string, facts: Partial<MessageFacts>): string {
  const subject = createSubject({ body: Buffer.alloc(0), contentType: "text/plain", ...facts } as MessageFacts);
  return evaluateConditions(compileConditions([condition]), subject, { trigger: "", rule: "" }).kind;
}

const FACTS = {
  headers: { colour: "it's red", weight: "2500", urgent: "TRUE", code: "1_3", size: "large" },
  priority: 6,
  correlationId: "c-1",
  group: null,
};

test.each<[string, boolean]>([
  ["Colour = 'it''s red' AND weight > 2E3", true],
  ["usr.colour <> 'blue' and urgent = true", true],
  ["weight BETWEEN -1 AND 2500.0 AND weight NOT BETWEEN 1 AND 2", true],
  ["size IN ('small', 'large') AND size NOT IN ('Large')", true],
  ["size LIKE 'l_r%' AND code LIKE '1\\_3' ESCAPE '\\' AND size NOT LIKE 'l.rge'", true],
  ["size = 'small' OR size = 'large' AND weight = 1", false],
  ["(size = 'small' OR size = 'large') AND NOT weight = 1", true],
  ["JMSPriority >= 6 AND JMSCorrelationID = 'c-1' AND JMSXGroupID IS NULL AND size IS NOT NULL", true],
  ["absent = 'a'", false],
  ["NOT (absent = 'a')", false],
  ["absent NOT IN ('a')", false],
  ["absent = 'a' OR weight = 2500", true],
  ["NOT (absent = 'a' AND weight = 1)", true],
  ["NOT (absent = 'a' OR weight = 1)", false],
  ["size > 1", false],
])("the selector %s picks the message: %s", (selector, picked) => {
  expect(verdictOn(conditionOfSelector(selector), FACTS)).toBe(picked ? "match" : "noMatch");
});

test.each([
  ["weight * 2 > 1", "in place of *"],
  ["a = b", "a decimal number must come in place of b"],
  ["a = 0x1F", "in place of 0x1F"],
  ["a = 017", "in place of 017"],
  ["a = 'open", "text in single quotes"],
  ["(a = 1", ") must come at its end"],
  ["JMSType = 'car'", "messages here have no JMSType"],
  [`${"(".repeat(30)}a = 1`, "nested 20 deep"],
])("the selector %s is refused", (selector, cause) => {
  expect(() => conditionOfSelector(selector)).toThrow(cause);
});

test.each<[typeof wantedByLevels, string, string[], string[]]>([
  [wantedByLevels, "a*/#", ["a*", "a*/b/c"], ["ab", "ab/c"]],
  [wantedByLevels, "#/+/*", ["a/*", "a/b/*"], ["*", "a/b"]],
  [wantedByCharacters, "IBM/*ware/Re?ults", ["IBM/Soft/ware/Results"], ["IBM/ware/Reults", "IBM/ware/Results/1"]],
  [wantedByCharacters, "a/+/%*%%", ["a/+/*%"], ["a/b/*%", "a/+/x%"]],
  [wantedByCharacters, "a.b", ["a.b"], ["axb"]],
])("%# a topic string means what it does in IBM MQ", (wantedBy, topicString, wanted, others) => {
  const { label: pattern, condition = "true" } = wantedBy(topicString);
  const gets = (label: string) => wantsLabel([pattern], label) && verdictOn(condition, { label }) === "match";
  expect([...wanted, ...others].filter(gets)).toEqual(wanted);
});
