import { serve } from "./front.ts";
import { openPgBoss } from "./open-pg-boss.ts";

await serve(openPgBoss);
