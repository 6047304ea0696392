import { router } from "../api/procedures.ts";

export const tracingRouter = router({});
