import { expect, test } from "vitest";
import { readYaml } from "../../common/read-yaml.ts";
import { signalbox } from "../../test/command-line.ts";
import { createWorld } from "../../test/world.ts";
import { monitorCommand } from "../delivery/programs/monitor-command.ts";
import { splitCommandLine } from "./mqsc/command-line.ts";

const PATH = "C:\\Program Files (x86)\\Tom's\\new tool.ps1";

test("a Windows path survives an export, and reaches the monitor, which can refuse its arguments for good", async () => {
  await using world = await createWorld();
  await using copy = await createWorld();
  await world.queue("init");
  await world.queue("jobs");
  const args = ["D:\\in\\${label}.txt", "\\\\files\\new\\"];
  await world.api.processes.put.mutate({ name: "load", program: PATH, args: [PATH] });
  await world.rest("PUT", "/v1/rules/run", {
    action: { type: "command", initiationQueue: "init", program: PATH, args },
  });
  await world.api.triggers.put.mutate({ name: "run", queue: "jobs", rules: ["run"] });

  expect(await signalbox(copy, "apply -", (await signalbox(world, "export")).stdout)).toMatchObject({ code: 0 });
  await copy.put("jobs", { label: "x", body: "" });
  const [{ command, receipt }] = await copy.receive("init", { waitSeconds: 20 });
  await copy.api.triggering.runEnded.mutate({ name: "init", receipt, host: "pc", outcome: "refused", retry: false });

  expect(await copy.api.processes.get.query({ name: "load" })).toMatchObject({ program: PATH, args: [PATH] });
  expect(command).toMatchObject({ program: PATH, args: ["D:\\in\\x.txt", "\\\\files\\new\\"] });
  await expect.poll(() => copy.depth("SYSTEM.DEAD.LETTER")).toBe(1);
});

test("a path that was damaged by JSON or by copying is refused", async () => {
  await using world = await createWorld();
  const slips = { "C:\temp\run.exe": "backslash", [`"${PATH}"`]: "quotes", [`\u202a${PATH}`]: "invisible" };

  for (const [program, word] of Object.entries(slips)) {
    const action = { type: "command", initiationQueue: "init", program } as const;
    await expect(world.api.processes.put.mutate({ name: "load", program })).rejects.toThrow(word);
    await expect(world.api.rules.put.mutate({ name: "run", action })).rejects.toThrow(word);
  }
});

test("YAML may not change a path between double quotes", () => {
  for (const file of ['program: "C:\\Programs\\Load.exe"', 'allow: ["C:\\temp\\run.exe"]', 'args: ["D:\\new"]'])
    expect(() => readYaml(file)).toThrow("single quotes");
  expect(readYaml('{"program": "C:\\\\new.exe", "args": ["a\\nb", "C:\\\\a\\nb"]}').value).toEqual({
    program: "C:\\new.exe",
    args: ["a\nb", "C:\\a\nb"],
  });
});

test.each([
  ["C:\\jobs\\load.ps1 full", ["C:\\jobs\\load.ps1", "full"]],
  ["\\\\files\\jobs\\load.exe full", ["\\\\files\\jobs\\load.exe", "full"]],
  ["\\\\files\\night jobs\\load.exe", ["\\\\files\\night jobs\\load.exe"]],
  ["C:/Program Files/load.exe", ["C:/Program Files/load.exe"]],
])("the APPLICID %s is split only where its path ends", (line, words) => {
  expect(splitCommandLine(line)).toEqual(words);
});

test("the suggested monitor command can be pasted into any shell", () => {
  const allowed = (program: string) => monitorCommand({ name: "q", manager: "main" }, program).split("--allow ")[1];

  expect(allowed(PATH)).toBe(`"${PATH}"`);
  for (const program of ['a" b', "$(a)", "%a%", "a”; b", "a\\"]) expect(allowed(program)).toBe("PROGRAM");
});
