import type { StartFeature } from "../api/feature.ts";

export const startMonitoring: StartFeature = () => undefined;
