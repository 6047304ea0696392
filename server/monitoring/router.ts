import { router } from "../api/procedures.ts";

export const monitoringRouter = router({});
