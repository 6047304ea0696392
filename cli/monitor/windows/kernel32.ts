// The Windows calls that Node.js does not offer.

/** Windows' own constants. */
const ANSI_CODE_PAGE = 0;
const OEM_CODE_PAGE = 1;
const PROCESS_TERMINATE = 0x1;
const PROCESS_SET_QUOTA = 0x100;

/** A job object. It holds a process and all that descend from it, even those whose parents have exited. */
export interface Job {
  terminate(): void;
  /** Lets go of the job, and leaves its processes running. */
  release(): void;
}

export interface Kernel32 {
  /** It nests in the job that Node keeps for its children, so Windows ends its processes when the monitor exits. */
  jobFor(pid: number): Job;
  /** Reads bytes in the code page of console programs, such as 437 or 850. */
  decodeOem(bytes: Buffer): string;
  /** The text after a round trip through the ANSI code page. */
  asAnsi(text: string): string;
}

export async function loadKernel32(): Promise<Kernel32> {
  const { default: koffi } = await import("koffi").catch(({ message }: Error) => {
    throw new Error(
      `On Windows the monitor needs the package koffi. Install again without --omit=optional. ${message}`,
    );
  });
  const library = koffi.load("kernel32.dll");
  const createJob = library.func("void* __stdcall CreateJobObjectW(void*, void*)");
  const assignToJob = library.func("int __stdcall AssignProcessToJobObject(void*, void*)");
  const terminateJob = library.func("int __stdcall TerminateJobObject(void*, uint32_t)");
  const openProcess = library.func("void* __stdcall OpenProcess(uint32_t, int, uint32_t)");
  const closeHandle = library.func("int __stdcall CloseHandle(void*)");
  const toWide = library.func("int __stdcall MultiByteToWideChar(uint32_t, uint32_t, void*, int, void*, int)");
  const toNarrow = library.func(
    "int __stdcall WideCharToMultiByte(uint32_t, uint32_t, void*, int, void*, int, void*, void*)",
  );

  function decode(codePage: number, bytes: Buffer): string {
    const wide = Buffer.alloc(bytes.length * 2);
    return wide.toString("utf16le", 0, 2 * toWide(codePage, 0, bytes, bytes.length, wide, bytes.length));
  }

  return {
    jobFor(pid) {
      const job: unknown = createJob(null, null);
      const member: unknown = openProcess(PROCESS_SET_QUOTA | PROCESS_TERMINATE, 0, pid);
      assignToJob(job, member);
      return {
        terminate: () => void terminateJob(job, 1),
        release() {
          closeHandle(job);
          // Until now this handle has kept Windows from giving the id to another process.
          closeHandle(member);
        },
      };
    },
    decodeOem: (bytes) => decode(OEM_CODE_PAGE, bytes),
    asAnsi(text) {
      const narrow = Buffer.alloc(text.length * 4);
      const wide = Buffer.from(text, "utf16le");
      const length: number = toNarrow(ANSI_CODE_PAGE, 0, wide, text.length, narrow, narrow.length, null, null);
      return decode(ANSI_CODE_PAGE, narrow.subarray(0, length));
    },
  };
}
