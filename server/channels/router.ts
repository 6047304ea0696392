import { router } from "../api/procedures.ts";

export const channelsRouter = router({});
