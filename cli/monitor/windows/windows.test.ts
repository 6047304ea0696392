import { expect, test } from "vitest";
import { allowedProgram } from "../monitor-settings.ts";
import { posix } from "../posix.ts";
import { faultOfPath, identity } from "./program-path.ts";
import { decodeLines, withoutOwnVariables } from "./windows.ts";

const ALLOWED = "C:\\Orders\\Import.cmd";
const allowed = (program: string) => allowedProgram({ ...posix, identity }, [ALLOWED, "job.exe"], program);

test("a program matches in any case and with either slash, and the allowed spelling is started", () => {
  for (const program of ["c:\\orders\\IMPORT.CMD", "C:/Orders/Import.cmd", "C:\\link\\..\\Orders\\\\Import.cmd"])
    expect(allowed(program)).toBe(ALLOWED);
  expect(allowed("JOB.exe")).toBe("job.exe");
});

test("Windows' other names for a file match nothing", () => {
  const suffixed = [".", " ", "::$DATA", ":other.exe", ".exe"].map((suffix) => ALLOWED + suffix);
  const others = [
    "C:\\Orders\\Import",
    "C:\\Orders.\\Import.cmd",
    `\\\\?\\${ALLOWED}`,
    "job",
    ".\\job.exe",
    "C:job.exe",
  ];

  expect([...suffixed, ...others].filter(allowed)).toEqual([]);
});

test.each([
  ["C:\\a\\run.cmd.", "dot or a space"],
  ["C:\\a\\run.cmd ", "dot or a space"],
  ["C:\\a \\run.exe", "dot or a space"],
  ["C:\\a\\run.cmd:x.exe", "colon"],
  ["C:run.exe", "colon"],
  ["\\\\?\\C:\\run.exe", "in front"],
  ["//./pipe/run.exe", "in front"],
  ['"C:\\a b\\run.exe"', "cannot hold"],
  ["C:\\a\\*.exe", "cannot hold"],
  ["C:\\a\\run", "must end in"],
  ["run.vbs", "must end in"],
  ["C:\\%TEMP%\\run.bat", "variable"],
  ["C:\\a[1]\\run.ps1", "pattern"],
  ["C:/Windows/System32/CMD.EXE", "shell"],
  ["pwsh.exe", "shell"],
])("%s cannot be allowed", (program, cause) => {
  expect(faultOfPath(program)).toContain(cause);
});

test("ordinary paths can be allowed", () => {
  const paths = ["C:\\Program Files (x86)\\A & B\\run.CMD", "\\\\files\\c$\\Zoë.ps1", "..\\..\\a.bat", "./100%.exe"];

  expect(paths.filter(faultOfPath)).toEqual([]);
});

test("the monitor's own variables are kept from a program, in any case", () => {
  const env = { Path: "C:\\bin", Signalbox_Token: "secret", SIGNALBOX_TOKEN: "secret", signalbox_queue: "stale" };

  expect(withoutOwnVariables(env)).toEqual({ Path: "C:\\bin" });
});

test("only the lines of output that are not UTF-8 are read in the console's code page", () => {
  const russian = new TextDecoder("ibm866");
  const output = Buffer.concat([Buffer.of(0x84, 0xa0, 13, 10), Buffer.from("Да €\n")]);

  expect(decodeLines(output, (bytes) => russian.decode(bytes))).toBe("Да\r\nДа €\n");
});
