import type { StartFeature } from "../api/feature.ts";

export const startRecovery: StartFeature = () => undefined;
