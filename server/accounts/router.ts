import { router } from "../api/procedures.ts";

export const accountsRouter = router({});
