import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compileConditions, evaluateConditions } from "./conditions.ts";
import { ConditionExplanation, explainConditions } from "./explain.ts";
import { sampleNames, sampleSubject } from "./sample-subject.ts";
import { variables } from "./vocabulary.ts";

const match = { kind: "match" };

function verdict(source, subject) {
  return evaluateConditions(compileConditions([source].flat()), subject, sampleNames);
}

function refusal(...sources) {
  try {
    compileConditions(sources);
  } catch ({ code, message, details }) {
    return { code, message, ...details };
  }
}

describe("on a JSON body", () => {
  const order = sampleSubject(
    `{"total": 12.5, "count": 12, "note": null, "constructor": 1, "__proto__": {"a": 2}, "quoted": "a\\"12345678901234567890",
      "id": 9007199254740993, "wide": [-123456789012345678901234567890], "ratio": 0.12345678901234567890,
      "items": [{"sku": "A", "qty": 1}, {"sku": "B", "qty": 5, "gift": true}]}`,
    { headers: { "x-region": "eu" } },
  );

  test.each([
    "json.total * 2 == 25 && json.count * 2 == 24 && json.count / 8 == 1.5 && json.count % 5 == 2",
    "json.id == 9007199254740993 && json.id != 9007199254740992 && json.id + json.count == 9007199254741005",
    "json.wide[0] == -123456789012345678901234567890 && json.ratio < 1 && json.quoted.endsWith('890')",
    "json.constructor == 1 && json.__proto__.a == 2 && !has(json.toString) && !has(json.items.length)",
    "has(json.note) && json.note == null && !has(json.customer.tier) && has(json) && !has(xml)",
    "json.items.exists(i, i.gift) && json.items[json.items[0].qty].sku == 'B'",
    "json.items.map(i, i.sku).join('+').lowerAscii().replace('+', '-').split('-') == ['a', 'b']",
    "'%.2f of %s'.format([json.total, label]) == '12.50 of New order' && label.substring(json.items[0].qty, 3) == 'ew'",
    "json.missing > 1 || json.total > 1",
    "headers['X-Region'] == 'eu' && 'X-REGION' in headers && !has(headers['x-other'])",
    "group == null && !has(group) && priority == 3 && trigger == 'on-order' && size == size(body)",
    "arrivedAt - sentAt == duration('1m') && sentAt.getHours('Europe/Paris') == 10 && timestamp(1768469400) == sentAt",
  ])("%s", (source) => expect(verdict(source, order)).toEqual(match));

  test.each([
    ["json.customer.tier == 'gold'", "json.customer"],
    ["json.note.text == ''", "json.note.text"],
    ["json.items[2].sku == 'A'", "json.items[2]"],
    ["xml.order.total > 1", "xml (the body is not XML)"],
    ["group.startsWith('eu')", "group"],
    ["deadLetter.reason == 'expired'", "deadLetter.reason"],
  ])("%s finds %s absent", (source, absent) => {
    expect(verdict(["true", source], order)).toEqual({ kind: "noMatch", condition: 1, absent });
  });

  test.each([
    ["json.items > 1", "> cannot be applied to list and int"],
    ["json.quoted > 1", "Convert with double"],
    ["json.total", "Expected true or false, but got double"],
    ["json.missing > 1 || 1 / 0 > 1", "by zero"],
    ["double(label) > 1", "needs a number"],
    ["int('') == 0", "needs a whole number"],
  ])("%s is an error", (source, message) => {
    expect(verdict(source, order)).toEqual({ kind: "error", condition: 0, message: expect.stringContaining(message) });
  });

  test("no conditions match, and every variable can be read", () => {
    expect(verdict([], order)).toEqual(match);
    expect(
      verdict(
        variables.map(({ name }) => `has(${name}) || !has(${name})`),
        order,
      ),
    ).toEqual(match);
  });

  test("any integer stays exact wherever it stands", () => {
    fc.assert(
      fc.property(fc.bigInt(), fc.string(), (number, before) => {
        const subject = sampleSubject(`[${JSON.stringify(before)},${number}]`);
        expect(verdict(`json[1] == ${number} && json[1] != ${number + 1n}`, subject)).toEqual(match);
      }),
      { seed: 1 },
    );
  });

  test("an explanation gives each result and the values behind it", () => {
    const conditions = compileConditions(["json.total * 2 > 10", "json.items.all(i, i.qty < 3)", "true"]);
    const explanations = explainConditions(conditions, order, sampleNames);

    expect(ConditionExplanation.array().parse(explanations)).toMatchObject([
      {
        result: "true",
        values: [
          { expression: "json.total", value: "12.5" },
          { expression: "json.total * 2", value: "25" },
        ],
      },
      { result: "false", values: [{ expression: "json.items" }, { expression: "i.qty", value: "5" }] },
      { result: "notReached", values: [] },
    ]);
  });

  test("an explanation cuts long values and names what is absent", () => {
    const [explanation] = explainConditions(
      compileConditions(["text == '' || json.a"]),
      sampleSubject("x".repeat(999)),
      sampleNames,
    );

    expect(explanation).toMatchObject({ result: "absent", detail: "json (the body is not JSON)" });
    expect(explanation.values).toEqual([{ expression: "text", value: `"${"x".repeat(199)}…` }]);
  });
});

describe("on an XML body", () => {
  const order = sampleSubject(`<?xml version="1.0"?>
    <s:order xmlns:s="urn:shop" id="007" rush="true">
      <total currency="EUR"> 142.50 </total><paid>99</paid><ref>9007199254740993</ref>
      <item sku="A"><qty>1</qty></item><item sku="B"><qty>5</qty></item>
      <tag>gift</tag><note>a &amp; <![CDATA[<b>]]></note><constructor/>
    </s:order>`);

  test.each([
    "xml.order.total > 100 && xml.order.total * 2 == 285 && xml.order.total > xml.order.paid",
    "xml.order['@id'] == '007' && xml.order.id == 7 && xml.order.rush && xml.order.total.currency in ['EUR']",
    "xml.order.item.exists(i, i.sku == 'B' && i.qty > 2) && xml.order.item[0].qty == 1 && size(xml.order.item) == 2",
    "'B' in xml.order.item.sku && xml.order.item.sku.join() == 'AB' && xml.order.item.qty == [1, 5]",
    "xml.order.tag.all(t, t.startsWith('g')) && 'gift' in xml.order.tag && size(xml.order.tag) == 1",
    "xml.order.note == 'a & <b>' && xml.order.constructor == '' && !has(xml.order.other)",
    "xml.order.ref == 9007199254740993 && xml.order.ref != 9007199254740992",
  ])("%s", (source) => expect(verdict(source, order)).toEqual(match));

  test("a repeated element is never quietly read as its first", () => {
    expect(verdict("xml.order.item.qty > 0", order).message).toContain('"qty" occurs 2 times');
  });

  test("a DTD is skipped, and its entities are never expanded", () => {
    const withDtd = (content) => sampleSubject(`<!DOCTYPE a [<!ENTITY e "1">]><a>${content}</a>`);

    expect(verdict("xml.a == 1", withDtd("1"))).toEqual(match);
    expect(verdict("xml.a == 1", withDtd("&e;")).absent).toContain("undefined entity");
  });
});

describe.each([
  ["json", '{"order": {"total": 142.5,\r\n"city": "Zürich"}}'],
  ["xml", '<?xml version="1.0" encoding="utf-16"?>\r\n<order><total>142.5</total><city>Zürich</city></order>'],
])("the same order in %s matches", (format, text) => {
  test.each([
    ["UTF-8", Buffer.from(text), ""],
    ["UTF-8 with a byte order mark", Buffer.from(`\ufeff${text}`), "; charset=iso-8859-1"],
    ["UTF-16LE with a byte order mark", Buffer.from(`\ufeff${text}`, "utf16le"), ""],
    ["UTF-16BE with a byte order mark", Buffer.from(`\ufeff${text}`, "utf16le").swap16(), "; charset=utf-8"],
    ["UTF-8 with decomposed accents", Buffer.from(text.normalize("NFD")), ""],
    ["declared UTF-16", Buffer.from(text, "utf16le"), ';CHARSET="UTF-16"'],
    ["declared Windows-1252", Buffer.from(text, "latin1"), "; charset=Windows-1252"],
    ["UTF-8 under an unknown charset", Buffer.from(text), "; charset=unknown"],
  ])("as %s", (_, body, parameters) => {
    const subject = sampleSubject(body, { contentType: `Application/${format}${parameters}` });
    const sources = [`${format}.order.total > 100`, `${format}.order.city == "Zürich"`, 'text.contains("Zürich")'];
    expect(verdict(sources, subject)).toEqual(match);
  });
});

test("an XML declaration names the charset when the content type does not", () => {
  const body = Buffer.from('<?xml version="1.0" encoding="ISO-8859-1"?><city>Zürich</city>', "latin1");
  expect(verdict("xml.city == 'Zürich'", sampleSubject(body, { contentType: "text/xml" }))).toEqual(match);
});

describe("limits", () => {
  const size = 4 * 1024 * 1024;
  const ones = sampleSubject(`[${"1,".repeat(size / 2 - 2)}1]`);

  test("one pass over the densest 4 MiB body fits the budget", () => {
    expect(verdict("json.all(x, x > 0 && x < 5)", ones)).toEqual(match);
  });

  test.each([
    "json.all(x, json.all(y, x == y)) || true",
    "json.all(x, !(2 in json))",
    "json.all(x, json == json)",
    "json.all(x, !text.contains('1,2'))",
    "json.all(x, text + text != '')",
    "text.replace('1', text) == ''",
    `[[1]]${".map(x, [x, x])".repeat(60)}.all(x, x == x)`,
  ])("the budget stops %s", (source) => {
    expect(verdict(source, ones).message).toContain("went over its budget");
  });

  test("a pattern that would backtrack gets through 4 MiB", () => {
    const subject = sampleSubject(`${"a".repeat(size - 1)}!`);
    expect(verdict("text.matches('^(a+)+$')", subject)).toEqual({ kind: "noMatch", condition: 0 });
  });

  test("an anchored pattern gets through 4 MiB twice, and not three times", () => {
    const passes = (count) => verdict(Array(count).fill("text.matches('^[^<]*$')"), ones);
    expect(passes(2)).toEqual(match);
    expect(passes(3).message).toContain("went over its budget");
  });

  test("the budget stops a pattern that needs a new state at each character", () => {
    const subject = sampleSubject(Array.from({ length: 20_000 }, (_, index) => (index ** 2).toString(2)).join(""));
    expect(verdict("text.matches('1[01]{500}[23]')", subject).message).toContain("went over its budget");
  });

  test.each([
    ["json", "[", "]"],
    ["xml", "<a>", "</a>"],
  ])("%s nests 1,000 deep and no deeper", (format, open, close) => {
    const nested = (depth) => sampleSubject(open.repeat(depth) + close.repeat(depth));
    expect(verdict(`${format} == ${format}`, nested(1000))).toEqual(match);
    expect(verdict(`has(${format})`, nested(1001)).message).toContain("nested more than 1000");
  });
});

test.each([
  ["json.total = 1", 11, "Compare with =="],
  ["json.total >", 12, "ends too soon"],
  ["label == 'a", 9, "Close this string"],
  ["label == “a”", 9, "straight quotes"],
  ["1 < jsn.total", 4, 'Did you mean "json"?'],
  ["total > 1", 0, "Write json.total"],
  ["text.contain('a')", 4, 'Did you mean "contains"?'],
  ["contains(text, 'a')", 0, "string.contains(part)"],
  ["text.matches('(?=a)')", 13, "RE2"],
  [" ", 0, "empty"],
  [`${"(".repeat(33)}1${")".repeat(33)}`, 32, "nested at most 32"],
  ["1".repeat(4097), 4096, "at most 4096"],
])("refusal %# says where the fault is and how to mend it", (source, offset, advice) => {
  expect(refusal("true", source)).toEqual({
    code: "invalid_expression",
    field: "conditions.1",
    offset,
    message: expect.stringContaining(advice),
  });
});
