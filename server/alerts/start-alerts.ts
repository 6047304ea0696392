import type { StartFeature } from "../api/feature.ts";

export const startAlerts: StartFeature = () => undefined;
