import { expect, test } from "vitest";
import { signalbox } from "../../test/command-line.ts";
import { createWorld } from "../../test/world.ts";

test("the error names the earliest line that failed, and says that later ones were put", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  const lines = ['{"body":"a"}', '{"body":"b","priority":12}', '{"body":"c"}', "{oops", ""];

  const { code, stderr } = await signalbox(world, "put orders --with-properties", lines.join("\n"));

  expect(code).toBe(1);
  expect(stderr).toMatch(/^Line 2: .*priority.*\n2 messages were put, some of them from later lines/);
});

test("a line whose body would arrive changed is refused", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  const put = (line: string) => signalbox(world, "put orders --with-properties", line);

  expect((await put('{"bodyBase64":"not base64!"}')).stderr).toContain('Line 1: "bodyBase64" must be base64');
  expect((await put('{"body":"a","bodyBase64":"Yg=="}')).stderr).toContain("Line 1: it needs one of");
  await put('{"bodyBase64":"/wAB\\nYg=="}');

  expect(await world.drain("orders")).toMatchObject([{ bodyBase64: "/wABYg==" }]);
});
