// Runs under Wine, and does for a command what a service wrapper does.
//   console.cjs start ARGUMENT…   runs Node.js in a console of its own, and prints "ID GROUP" and then its output
//   console.cjs ctrl-c ID GROUP   sends Ctrl-C to that console, which under Wine needs the process group
const { spawn } = require("node:child_process");
const { writeSync } = require("node:fs");

const CTRL_C_EVENT = 0;
const [action, ...args] = process.argv.slice(2);

if (action === "start") {
  const child = spawn(process.execPath, args, { windowsHide: true });
  writeSync(1, `${child.pid} ${process.pid}\n`);
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => writeSync(1, chunk));
  child.on("exit", (code) => setImmediate(() => process.exit(code)));
} else {
  const kernel = require("koffi").load("kernel32.dll");
  kernel.func("int FreeConsole()")();
  const sent =
    kernel.func("int AttachConsole(uint32_t)")(Number(args[0])) &&
    kernel.func("int GenerateConsoleCtrlEvent(uint32_t, uint32_t)")(CTRL_C_EVENT, Number(args[1]));
  process.exit(sent ? 0 : 1);
}
