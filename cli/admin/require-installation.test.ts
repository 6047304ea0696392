import { mkdtempDisposable, readdir } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { signalbox } from "../../test/command-line.ts";

test.each(["add-member acme", "reset-password", "set-operator"])(
  "%s makes no installation in a mistyped directory",
  async (command) => {
    await using folder = await mkdtempDisposable(join(tmpdir(), "signalbox-"));
    vi.stubEnv("DATABASE_URL", undefined);
    const args = ["admin", ...command.split(" "), "a@example.com", "--data-dir", join(folder.path, "missing")];

    const { stderr } = await signalbox({ url: "", token: "" }, args);

    expect(stderr).toContain("There is no installation");
    expect(await readdir(folder.path)).toEqual([]);
  },
);
