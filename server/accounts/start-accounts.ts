import type { StartFeature } from "../api/feature.ts";

export const startAccounts: StartFeature = () => undefined;
