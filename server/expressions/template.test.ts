// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are Signalbox templates
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { sampleNames, sampleSubject } from "./sample-subject.ts";
import { compileTemplate, placeOf, renderTemplate } from "./template.ts";

const order = '{"id": 12345678901234567890123, "total": 12, "tags": ["a", null]}';

function render(source, place, label = "", body = order) {
  const result = renderTemplate(
    compileTemplate(source, place, "action.body"),
    sampleSubject(body, { label }),
    sampleNames,
  );
  return result.kind === "rendered" ? result.text : result;
}

function forAnyText(check) {
  const awkward = fc.constantFrom(..."\"'\\<>&/?#%=+.-] \r\né😀", "]]>", "-->", "${id}", "%2e");
  fc.assert(fc.property(fc.string({ unit: awkward }), check), { seed: 1, numRuns: 300 });
}

test.each([
  ["${trigger}/${rule}/${queue} at ${sentAt}${group}", "text", "on-order/big/orders at 2026-01-15T09:30:00Z"],
  ["$${id} costs $ ${json.total * 2}", "text", "${id} costs $ 24"],
  ["${ {'a': '}'}['a'] + \"'}\" + r'\\' }", "text", "}'}\\"],
  [
    '{"id": ${json.id}, "tags": ${json.tags}, "g": ${group}}',
    "json",
    '{"id": 12345678901234567890123, "tags": ["a",null], "g": null}',
  ],
  ["${{1: b'hi', 'n': 2u}}", "json", '{"1":"aGk=","n":2}'],
  ["${1}\n${2}\n", "json", "1\n2\n"],
])("%s is filled in", (source, place, expected) => expect(render(source, place)).toBe(expected));

test("XML becomes JSON", () => {
  const body = '<o id="1"><i>a</i><i>b</i><t c="EUR">5</t></o>';
  expect(JSON.parse(render("${xml.o}", "json", "", body))).toEqual({
    "@id": "1",
    i: ["a", "b"],
    t: { "@c": "EUR", "#text": "5" },
  });
});

test("a value keeps its place in JSON", () => {
  forAnyText((label) => {
    const text = render('{"in": "\\"${label}\\\\", "bare": ${label}, ${label} : ["${label}"]}', "json", label);
    expect(JSON.parse(text)).toEqual({ in: `"${label}\\`, bare: label, [label]: [label] });
  });
});

test("a value keeps its place in XML", () => {
  const source =
    "<?xml version='1.0'?><r a=\"${label}\" b='>${label}'><!-- ' -${label}- --><t>(${label}>)</t><c><![CDATA[(]${label}]>)]]></c></r>";
  forAnyText((label) => {
    expect(JSON.parse(render("${xml.r}", "json", "", render(source, "xml", label)))).toEqual({
      "@a": label,
      "@b": `>${label}`,
      t: `(${label}>)`,
      c: `(]${label}]>)`,
    });
  });
});

test("a value keeps its place in a URL, a form and a header", () => {
  forAnyText((label) => {
    expect([...new URLSearchParams(render("a=${label}&b=1", "form", label))]).toEqual([
      ["a", label],
      ["b", "1"],
    ]);
    expect(render("${label}", "header", label)).toMatch(/^[\x20-\x7e]*$/);
    if (["", ".", ".."].includes(label)) return;
    const url = new URL(render("/orders/${label}/lines?q=${label}", "url", label), "https://shop.example");
    expect(url.pathname.split("/").map(decodeURIComponent)).toEqual(["", "orders", label, "lines"]);
    expect([...url.searchParams]).toEqual([["q", label]]);
  });
});

test.each([
  ["/a/${label}/b", "url", "..", "path segment"],
  ["/a/.${label}?b", "url", ".", "path segment"],
  ["/${label}/host", "url", "", "path segment"],
  ["${label}", "argument", "a\0b", "NUL"],
  ["<a>${label}</a>", "xml", "\u0001", "control character"],
  ["${json.customer.name}", "text", "", "the message has no json.customer"],
  ["${1.0 / 0.0}", "json", "", "Infinity cannot be written as JSON"],
  ["${label}${label}", "text", "é".repeat(1_100_000), "larger than 4 MiB"],
  [`\${[1]${".map(x, [x, x])".repeat(60)}}`, "json", "", "larger than 4 MiB"],
])("failure %# names its cause", (source, place, label, cause) => {
  expect(render(source, place, label)).toEqual({ kind: "error", message: expect.stringContaining(cause) });
});

test.each([
  ["Hello ${lable}", "text", 8],
  ["Hello ${label", "text", 6],
  ["<a ${label}/>", "xml", 3],
  ["<a>&${label};</a>", "xml", 4],
  ["/%2${label}", "url", 3],
  ['"\\${label}"', "json", 0],
  ['{"a": ${label}', "json", 0],
  ["a\r\nb", "header", 0],
])("%j is refused as %s", (source, place, offset) => {
  expect(() => compileTemplate(source, place, "action.body")).toThrow(
    expect.objectContaining({ code: "invalid_expression", details: { field: "action.body", offset } }),
  );
});

test("the content type decides the place", () => {
  const types = [
    "Application/JSON; charset=utf-8",
    "application/cloudevents+json",
    "text/xml",
    "application/x-www-form-urlencoded",
    "text/plain",
  ];
  expect(types.map(placeOf)).toEqual(["json", "json", "xml", "form", "text"]);
});
