import { router } from "../api/procedures.ts";

export const inboxRouter = router({});
