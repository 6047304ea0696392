import { expect, test } from "vitest";
import { readUrl, splitOptions } from "../common/postgres/read-url.ts";
import { routesOf } from "../common/postgres/routes.ts";

test.for([
  ["postgres://a:b%2F+@[::1]:6,two/d%20b", { user: "a", password: "b/+", host: "::1,two", port: "6,", dbname: "d b" }],
  ["postgresql://%2Frun%2Fdb/queues", { host: "/run/db", dbname: "queues" }],
  ["postgresql://one/a?host=/run/db&dbname=b", { host: "/run/db", dbname: "b" }],
  ["postgresql://?options=-c+search_path%3Dq", { options: "-c search_path=q" }],
  ["postgresql://?schema=q&connection_limit=5&sslmode=no-verify", { schema: "q", sslmode: "require" }],
] as const)("%s is read", ([url, expected]) => {
  expect(readUrl(url, {})).toEqual(expected);
});

test("the environment gives what the URL leaves out", () => {
  const env = { PGHOST: "other", PGSSLMODE: "verify-full", PGOPTIONS: "-c work_mem=1MB" };

  expect(readUrl("postgresql://db?options=", env)).toEqual({ host: "db", sslmode: "verify-full" });
});

test.for([
  ["mysql://db", "must begin with postgresql://"],
  ["postgresql://a:100%secret@db", "%25"],
  ["postgresql://a:secret/word@db", "its port is not a number"],
  ["postgresql://db?sslmode", 'has no "="'],
  ["postgresql://db?constructor=1", 'does not know the parameter "constructor"'],
  ["postgresql://db?connect_timeout=soon", "connect_timeout must be a whole number"],
  ["postgresql://db?target_session_attrs=standby", "can be any, read-write, primary"],
  ["postgresql://db?sslrootcert=system&sslmode=require", "needs sslmode=verify-full"],
  ["postgresql://db?sslrootcert=/no/such/file", "/no/such/file cannot be read (ENOENT)"],
  ["postgresql://?host=a,b,c&port=1,2", "differ in length"],
])("%s is refused with its cause, and without its password", ([url = "", cause]) => {
  const read = () => routesOf(readUrl(url, {}));

  expect(read).toThrow(cause);
  expect(read).not.toThrow("secret");
});

test("options that are no settings are left for a provider's proxy", () => {
  expect(splitOptions("endpoint=ep-cool-1 -c work_mem=1MB")).toEqual({
    settings: { work_mem: "1MB" },
    rest: "endpoint=ep-cool-1",
  });
});
