import { expect, test } from "vitest";
import { compileConditions, evaluateConditions } from "./conditions.ts";
import { sampleNames, sampleSubject } from "./sample-subject.ts";

const FORM = "application/x-www-form-urlencoded";
const match = { kind: "match" };

function verdict(sources: string | string[], body: string | Buffer, contentType = FORM) {
  return evaluateConditions(compileConditions([sources].flat()), sampleSubject(body, { contentType }), sampleNames);
}

async function multipart(fields: [string, string | File][]): Promise<[Buffer, string]> {
  const form = new FormData();
  for (const [name, value] of fields) form.append(name, value);
  const response = new Response(form);
  return [Buffer.from(await response.arrayBuffer()), `${response.headers.get("content-type")}`];
}

const fields: [string, string][] = [
  ["total", "142.50"],
  ["city", "Köln + Bonn & 100%"],
  ["tag", "a"],
  ["tag", "b"],
  ["item[0].sku", ""],
  ["__proto__", "x"],
];
const conditions = [
  'form.total > 100 && form.total == "142.50"',
  'form.city == "Köln + Bonn & 100%" && form.city.startsWith("Köln")',
  '"b" in form.tag && form.tag[0] == "a" && form.city.all(c, c != "")',
  'form["item[0].sku"] == "" && form.__proto__ == "x" && !has(form.constructor) && "tag" in form',
];

test("a form's fields read the same in either format", async () => {
  expect(verdict(conditions, `${new URLSearchParams(fields)}`)).toEqual(match);
  const withFile = await multipart([...fields, ["scan", new File([Buffer.alloc(3 * 2 ** 20, 0xff)], "scan.jpg")]]);
  expect(verdict([...conditions, 'form.scan == "scan.jpg"'], ...withFile)).toEqual(match);
});

test.each([
  ["in its charset", "city=K%F6ln", `${FORM}; charset=ISO-8859-1`],
  ["unescaped", "city=Köln", FORM],
  ["from a file", "\ufeffcity=K%c3%b6ln \r\n\r\n", FORM],
  ["among empty fields and stray signs", "&a&b=5%&c==%zz&&city=K%C3%B6ln", FORM],
])("a field is read %s", (_, body, contentType) => {
  expect(verdict('form.city == "Köln"', body, contentType)).toEqual(match);
});

test("json is a form's payload, and still the body where that is JSON under curl's default type", async () => {
  const payload = '{"total": 250, "note": "a+b=c&d"}';
  const holds = 'json.total > 100 && json.note == "a+b=c&d"';

  expect(verdict(holds, `${new URLSearchParams({ payload })}`)).toEqual(match);
  expect(verdict(holds, ...(await multipart([["payload", payload]])))).toEqual(match);
  expect(verdict(holds, payload)).toEqual(match);
});

test("what cannot be read as one value says why", async () => {
  const [body, contentType] = await multipart(fields);

  expect(verdict('form.tag == "a"', "tag=a&tag=b").message).toContain("occurs 2 times");
  expect(verdict("form.a == 1", "a=1", "text/plain").absent).toContain("content type");
  expect(verdict("form.total > 1", body.subarray(0, -20), contentType).absent).toContain("cut off");
  expect(verdict("size(form.a) == 10000", Array(10_000).fill("a=1").join("&"))).toEqual(match);
  expect(verdict("has(form.a)", Array(10_001).fill("a=1").join("&")).message).toContain("more than 10,000 fields");
});

test.each([
  ["json", '{"total": 250, "city": "Köln", "größe": 1, "stops": ["Köln"]}', "application/json"],
  ["xml.o", "<o><total>250</total><city>Köln</city><größe>1</größe><stops>Köln</stops></o>", "text/xml"],
  ["form", "total=250&city=K%F6ln&gr%F6%DFe=1&stops=K%F6ln", FORM],
])("in %s that is not valid UTF-8, only the fields that would be misread fail", (root, text, contentType) => {
  const on = (source: string) => verdict(source, Buffer.from(text, "latin1"), contentType);
  const failure = { kind: "error", message: expect.stringContaining("not valid UTF-8") };

  expect(on(`${root}.total > 100 && has(${root}.city) && !has(${root}.other)`)).toEqual(match);
  expect(on(`${root}.city != "Köln"`)).toMatchObject(failure);
  expect(on(`${root}["größe"] == 1`)).toMatchObject(failure);
  expect(on(`${root}.stops.exists(stop, stop == "Köln")`)).toMatchObject(failure);
});

test("a replacement character that the sender wrote is text like any other", () => {
  expect(verdict('json.a == "\ufffd"', '{"a": "\ufffd"}', "application/json")).toEqual(match);
});
