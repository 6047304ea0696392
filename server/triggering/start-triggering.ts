import type { StartFeature } from "../api/feature.ts";

export const startTriggering: StartFeature = () => undefined;
