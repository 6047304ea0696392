import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { freePort } from "./free-port.ts";
import { createWorld, type World } from "./world.ts";

/** A reader's terminal. It has a process group of its own, so that what it starts ends with it. */
function openTerminal({ url, token }: World) {
  const env = { ...process.env, SIGNALBOX_URL: url, SIGNALBOX_TOKEN: token };
  const shell = spawn("bash", [], { env, detached: true });
  let output = "";
  shell.stdout.on("data", (chunk) => {
    output += chunk;
  });
  shell.stdin.write("exec 2>&1\n");
  return {
    /** Gives all that has been printed since the last paste. */
    async paste(commands: string, ...awaited: string[]): Promise<string> {
      output = "";
      shell.stdin.write(`${commands}\necho "[exit $?]"\n`);
      while (!["[exit ", ...awaited].every((text) => output.includes(text))) await once(shell.stdout, "data");
      return output;
    },
    [Symbol.dispose]: () => void process.kill(-(shell.pid as number), "SIGKILL"),
  };
}

test("the commands of the guide to webhooks for customers run as pasted", async () => {
  await using world = await createWorld({ env: { SIGNALBOX_ALLOW_CUSTOMER_NETWORKS: "127.0.0.1" }, clock: "real" });
  using terminal = openTerminal(world);
  const guide = (await readFile("docs/webhooks-for-customers.md", "utf8")).replaceAll("4000", `${await freePort()}`);
  const [start, ...blocks] = [...guide.matchAll(/^```sh\n(.*?)^```/gms)].map(([, commands = ""]) => commands);
  expect(start).toBe("SIGNALBOX_ALLOW_CUSTOMER_NETWORKS=127.0.0.1 npm start\n");

  let printed = "";
  for (const commands of blocks) {
    // A reader takes a moment between blocks, in which the receiver starts, stops or prints.
    const awaited = commands.endsWith("&\n") ? ["Listening"] : /1002|send-again/.test(commands) ? ["Verified"] : [];
    const output = await terminal.paste(commands.startsWith("kill") ? `${commands}wait` : commands, ...awaited);
    expect(output, commands).toContain("[exit 0]");
    expect(output, commands).not.toMatch(/"code":|undefined/);
    printed += output;
    await world.runUntilIdle();
  }

  expect(printed).toMatch(/\/portal\S*#\w+/);
  expect(printed).toContain('"lastCause":"refused"');
  expect(printed).toMatch(/Verified: \{"invoice": 1002.*Verified: \{"invoice": 1003/s);
  expect(await world.api.topics.get.query({ name: "SYSTEM.EVENTS" })).toMatchObject({ name: "SYSTEM.EVENTS" });
});
