// Runs under Wine, and does for a command what a service wrapper does.
//   console.cjs start ARGUMENT…   runs Node.js in a console of its own, and prints its id and then its output
//   console.cjs 0|1 ID            sends Ctrl-C or Ctrl-Break to that console
const { spawn } = require("node:child_process");
const { writeSync } = require("node:fs");

const [action, ...args] = process.argv.slice(2);

if (action === "start") {
  const child = spawn(process.execPath, args, { windowsHide: true });
  writeSync(1, `${child.pid}\n`);
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => writeSync(1, chunk));
  child.on("exit", (code) => setImmediate(() => process.exit(code)));
} else {
  const kernel = require("koffi").load("kernel32.dll");
  // The event comes to this process too, once it shares the console.
  process.on("SIGINT", () => undefined).on("SIGBREAK", () => undefined);
  kernel.func("int FreeConsole()")();
  const sent =
    kernel.func("int AttachConsole(uint32_t)")(Number(args[0])) &&
    kernel.func("int GenerateConsoleCtrlEvent(uint32_t, uint32_t)")(Number(action), 0);
  process.exit(sent ? 0 : 1);
}
