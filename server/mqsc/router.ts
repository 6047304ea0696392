import { router } from "../api/procedures.ts";

export const mqscRouter = router({});
