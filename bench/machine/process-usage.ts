import { readdirSync, readFileSync, readlinkSync } from "node:fs";

/** Linux reports CPU time to programs in hundredths of a second, whatever the kernel's own tick. */
const MICROSECONDS_PER_TICK = 10_000;
const isLinux = process.platform === "linux";

interface ProcessTimes {
  pid: number;
  parent: number;
  ticks: number;
}

/** CPU time of these processes and all their descendants, living or ended. NaN where there is no /proc. */
export function cpuMicroseconds(roots: number[]): number {
  if (!isLinux) return NaN;
  const all = readdirSync("/proc").map(Number).filter(Number.isInteger).flatMap(readTimes);
  const children = Map.groupBy(all, (each) => each.parent);
  const total = (family: ProcessTimes[] = []): number =>
    family.reduce((sum, each) => sum + each.ticks + total(children.get(each.pid)), 0);
  return total(all.filter((each) => roots.includes(each.pid))) * MICROSECONDS_PER_TICK;
}

export function residentMegabytes(pids: number[]): number {
  if (!isLinux) return NaN;
  const kibibytes = (pid: number): number =>
    Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]);
  return (pids.reduce((sum, pid) => sum + kibibytes(pid), 0) * 1024) / 1e6;
}

/** The local ports of a process's TCP connections over IPv4. Undefined where there is no /proc. */
export function portsOf(pid: number): Set<number> | undefined {
  if (!isLinux) return undefined;
  const files = new Set(readdirSync(`/proc/${pid}/fd`).flatMap((fd) => readLink(`/proc/${pid}/fd/${fd}`)));
  // Column 1 is the local address and port, in hexadecimal, and column 9 is the socket's inode.
  const sockets = readFileSync(`/proc/${pid}/net/tcp`, "utf8")
    .split("\n")
    .map((line) => line.trim().split(/ +/));
  const own = sockets.filter((columns) => files.has(`socket:[${columns[9]}]`));
  return new Set(own.map(([, local = ""]) => Number.parseInt(local.slice(-4), 16)));
}

function readLink(path: string): string[] {
  try {
    return [readlinkSync(path)];
  } catch {
    // It was closed after the listing.
    return [];
  }
}

function readTimes(pid: number): ProcessTimes[] {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    // Counted from after the name, which may hold spaces: 1 is the parent; 11 to 14 are own and reaped children's times.
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const ticks = fields.slice(11, 15).reduce((sum, field) => sum + Number(field), 0);
    return [{ pid, parent: Number(fields[1]), ticks }];
  } catch {
    // It ended after the listing.
    return [];
  }
}
