import { router } from "../api/procedures.ts";
import { entryRouter } from "./entry-router.ts";

export const accountsRouter = router({ entry: entryRouter });
