-- Version 0.1.0 wrote times without a zone, so a database that is not on UTC took them for its own local time.
-- This moves each to the instant that was meant. On UTC it changes nothing.
DO $$
DECLARE
  zone text := coalesce(nullif(current_setting('signalbox.given_time_zone', true), ''), 'UTC');
  stored record;
BEGIN
  FOR stored IN
    SELECT table_name, column_name FROM information_schema.columns
    WHERE table_schema = current_schema() AND data_type = 'timestamp with time zone' AND table_name IN (
      'person', 'session', 'credential', 'verification', 'two_factor', 'membership', 'link', 'attempt_count',
      'definition', 'rule_version', 'recovery_job', 'tenant', 'token', 'audit_entry'
    )
  LOOP
    -- The cast reads the clock in the session's zone. AT TIME ZONE would take a name such as CET for a fixed offset.
    PERFORM set_config('timezone', zone, true);
    EXECUTE format(
      'UPDATE %1$I SET %2$I = %2$I::timestamp AT TIME ZONE ''UTC'' WHERE extract(timezone FROM %2$I) <> 0',
      stored.table_name, stored.column_name
    );
  END LOOP;
END $$;
