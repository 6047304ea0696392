import type { Statement } from "../../platform/database.ts";

/** Books the next $5 ms of an endpoint's time, from $4 at the earliest. A new rate, $3, voids earlier bookings. */
export const bookCalls: Statement = {
  name: "book-calls",
  text: `
    insert into endpoint_state as s (endpoint_id, tenant_id, booked_rate, booked_until)
    values ($1, $2, $3, $4::float8 + $5::float8)
    on conflict (endpoint_id) do update set
      booked_rate = $3, booked_until = greatest($4, case when s.booked_rate = $3 then s.booked_until end) + $5
    returning booked_until - $5 as "startsAt"`,
};
