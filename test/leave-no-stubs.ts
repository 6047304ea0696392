import { afterAll, vi } from "vitest";

// Test files share a process, so what one has stubbed must not reach the next.
afterAll(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});
