import { router } from "../api/procedures.ts";

export const alertsRouter = router({});
