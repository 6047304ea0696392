-- Written by Signalbox 0.1.0. To make it again, see make-fixture.ts.

SET check_function_bodies = false;
CREATE SCHEMA pgboss;
CREATE TYPE pgboss.job_state AS ENUM (
    'created',
    'retry',
    'active',
    'completed',
    'cancelled',
    'failed'
);
CREATE FUNCTION pgboss.create_queue(queue_name text, options jsonb) RETURNS void
    LANGUAGE plpgsql
    AS $_$
    DECLARE
      tablename varchar := CASE WHEN options->>'partition' = 'true'
                            THEN 'j' || encode(sha224(queue_name::bytea), 'hex')
                            ELSE 'job_common'
                            END;
      queue_created_on timestamptz;
    BEGIN
      WITH q as (
        INSERT INTO pgboss.queue (
          name,
          policy,
          retry_limit,
          retry_delay,
          retry_backoff,
          retry_delay_max,
          expire_seconds,
          retention_seconds,
          deletion_seconds,
          warning_queued,
          dead_letter,
          partition,
          table_name,
          heartbeat_seconds,
          notify,
          created_on,
          updated_on
        )
        VALUES (
          queue_name,
          options->>'policy',
          COALESCE((options->>'retryLimit')::int, 2),
          COALESCE((options->>'retryDelay')::int, 0),
          COALESCE((options->>'retryBackoff')::bool, false),
          (options->>'retryDelayMax')::int,
          COALESCE((options->>'expireInSeconds')::int, 900),
          COALESCE((options->>'retentionSeconds')::int, 1209600),
          COALESCE((options->>'deleteAfterSeconds')::int, 604800),
          COALESCE((options->>'warningQueueSize')::int, 0),
          options->>'deadLetter',
          COALESCE((options->>'partition')::bool, false),
          tablename,
          (options->>'heartbeatSeconds')::int,
          COALESCE((options->>'notify')::bool, false),
          pgboss.job_now(),
          pgboss.job_now()
        )
        ON CONFLICT DO NOTHING
        RETURNING created_on
      )
      SELECT created_on into queue_created_on from q;
      IF queue_created_on IS NULL OR options->>'partition' IS DISTINCT FROM 'true' THEN
        RETURN;
      END IF;
      EXECUTE format('CREATE TABLE pgboss.%I (LIKE pgboss.job INCLUDING DEFAULTS)', tablename);
      EXECUTE pgboss.job_table_format($cmd$ALTER TABLE pgboss.job ADD PRIMARY KEY (name, id)$cmd$, tablename);
      EXECUTE pgboss.job_table_format($cmd$ALTER TABLE pgboss.job ADD CONSTRAINT q_fkey FOREIGN KEY (name) REFERENCES pgboss.queue (name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED$cmd$, tablename);
      EXECUTE pgboss.job_table_format($cmd$ALTER TABLE pgboss.job ADD CONSTRAINT dlq_fkey FOREIGN KEY (dead_letter) REFERENCES pgboss.queue (name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED$cmd$, tablename);
      EXECUTE pgboss.job_table_format($cmd$CREATE INDEX job_i11 ON pgboss.job (name, priority DESC, created_on, start_after) WHERE state < 'active' AND NOT blocked$cmd$, tablename);
      EXECUTE pgboss.job_table_format($cmd$CREATE UNIQUE INDEX job_i4 ON pgboss.job (name, singleton_on, COALESCE(singleton_key, '')) WHERE state <> 'cancelled' AND singleton_on IS NOT NULL$cmd$, tablename);
      EXECUTE pgboss.job_table_format($cmd$CREATE INDEX job_i7 ON pgboss.job (name, group_id) WHERE state = 'active' AND group_id IS NOT NULL$cmd$, tablename);
      EXECUTE pgboss.job_table_format($cmd$CREATE INDEX job_i9 ON pgboss.job (name, id) WHERE blocking AND state = 'completed'$cmd$, tablename);
      EXECUTE pgboss.job_table_format($cmd$CREATE INDEX job_i12 ON pgboss.job (source_root_id) WHERE source_root_id IS NOT NULL$cmd$, tablename);
      EXECUTE pgboss.job_table_format($cmd$CREATE UNIQUE INDEX job_i13 ON pgboss.job (name, singleton_key) WHERE state = 'created' AND upsert_by_key$cmd$, tablename);
      EXECUTE pgboss.job_table_format($cmd$CREATE INDEX job_i14 ON pgboss.job (name, state, blocked, start_after) WHERE state IN ('created', 'retry', 'active', 'failed')$cmd$, tablename);
      EXECUTE pgboss.job_table_format($cmd$CREATE INDEX job_i15 ON pgboss.job (name, created_on)$cmd$, tablename);
      EXECUTE pgboss.job_table_format($cmd$CREATE INDEX job_i16 ON pgboss.job (name, completed_on) WHERE completed_on IS NOT NULL$cmd$, tablename);
      EXECUTE pgboss.job_table_format($cmd$CREATE INDEX job_i17 ON pgboss.job (name, singleton_key, created_on) WHERE state < 'active' AND singleton_key IS NOT NULL$cmd$, tablename);
      IF options->>'policy' = 'short' THEN
        EXECUTE pgboss.job_table_format($cmd$CREATE UNIQUE INDEX job_i1 ON pgboss.job (name, COALESCE(singleton_key, '')) WHERE state = 'created' AND policy = 'short'$cmd$, tablename);
      ELSIF options->>'policy' = 'singleton' THEN
        EXECUTE pgboss.job_table_format($cmd$CREATE UNIQUE INDEX job_i2 ON pgboss.job (name, COALESCE(singleton_key, '')) WHERE state = 'active' AND policy = 'singleton'$cmd$, tablename);
      ELSIF options->>'policy' = 'stately' THEN
        EXECUTE pgboss.job_table_format($cmd$CREATE UNIQUE INDEX job_i3 ON pgboss.job (name, state, COALESCE(singleton_key, '')) WHERE state <= 'active' AND policy = 'stately'$cmd$, tablename);
      ELSIF options->>'policy' = 'exclusive' THEN
        EXECUTE pgboss.job_table_format($cmd$CREATE UNIQUE INDEX job_i6 ON pgboss.job (name, COALESCE(singleton_key, '')) WHERE state <= 'active' AND policy = 'exclusive'$cmd$, tablename);
      ELSIF options->>'policy' = 'key_strict_fifo' THEN
        EXECUTE pgboss.job_table_format($cmd$CREATE UNIQUE INDEX job_i8 ON pgboss.job (name, singleton_key) WHERE state IN ('active', 'retry', 'failed') AND policy = 'key_strict_fifo'$cmd$, tablename);
        EXECUTE pgboss.job_table_format($cmd$CREATE INDEX job_i10 ON pgboss.job (name, singleton_key, state DESC, created_on, id) INCLUDE (start_after) WHERE state < 'active' AND NOT blocked AND policy = 'key_strict_fifo'$cmd$, tablename);
        EXECUTE pgboss.job_table_format($cmd$ALTER TABLE pgboss.job ADD CONSTRAINT job_key_strict_fifo_singleton_key_check CHECK (NOT (policy = 'key_strict_fifo' AND singleton_key IS NULL))$cmd$, tablename);
      END IF;
      EXECUTE format('ALTER TABLE pgboss.%I ADD CONSTRAINT cjc CHECK (name=%L)', tablename, queue_name);
      EXECUTE format('ALTER TABLE pgboss.job ATTACH PARTITION pgboss.%I FOR VALUES IN (%L)', tablename, queue_name);
    END;
    $_$;
CREATE FUNCTION pgboss.delete_queue(queue_name text) RETURNS void
    LANGUAGE plpgsql
    AS $$
    DECLARE
      v_table varchar;
      v_partition bool;
    BEGIN
      
      SELECT table_name, partition
      FROM pgboss.queue
      WHERE name = queue_name
      INTO v_table, v_partition;
      IF v_partition THEN
        EXECUTE format('DROP TABLE IF EXISTS pgboss.%I', v_table);
      ELSE
        EXECUTE format('DELETE FROM pgboss.%I WHERE name = %L', v_table, queue_name);
      END IF;
    
      DELETE FROM pgboss.queue WHERE name = queue_name;
    END;
    $$;
CREATE FUNCTION pgboss.job_now() RETURNS timestamp with time zone
    LANGUAGE sql STABLE
    AS $$
      SELECT pg_catalog.now();
    $$;
CREATE FUNCTION pgboss.job_table_format(command text, table_name text) RETURNS text
    LANGUAGE sql IMMUTABLE
    AS $_$
      SELECT format(
        regexp_replace(
          regexp_replace(command, '\.job\y', '.%1$I', 'g'),
          '\yjob_i(\d+)', '%1$s_i\1', 'g'
        ),
        table_name
      );
    $_$;
CREATE FUNCTION pgboss.job_table_run(command text, tbl_name text DEFAULT NULL::text, queue_name text DEFAULT NULL::text) RETURNS void
    LANGUAGE plpgsql
    AS $$
    DECLARE
      tbl RECORD;
    BEGIN
      IF queue_name IS NOT NULL THEN
        SELECT table_name INTO tbl_name FROM pgboss.queue WHERE name = queue_name;
      END IF;
      IF tbl_name IS NOT NULL THEN
        EXECUTE pgboss.job_table_format(command, tbl_name);
        RETURN;
      END IF;
      EXECUTE pgboss.job_table_format(command, 'job_common');
      FOR tbl IN SELECT table_name FROM pgboss.queue WHERE partition = true
      LOOP
        EXECUTE pgboss.job_table_format(command, tbl.table_name);
      END LOOP;
    END;
    $$;
CREATE FUNCTION pgboss.job_table_run_async(command_name text, version integer, command text, tbl_name text DEFAULT NULL::text, queue_name text DEFAULT NULL::text) RETURNS void
    LANGUAGE plpgsql
    AS $$
    BEGIN
      IF queue_name IS NOT NULL THEN
        SELECT table_name INTO tbl_name FROM pgboss.queue WHERE name = queue_name;
      END IF;
      IF tbl_name IS NOT NULL THEN
        INSERT INTO pgboss.bam (name, version, status, queue, table_name, command)
        VALUES (
          command_name,
          version,
          'pending',
          queue_name,
          tbl_name,
          pgboss.job_table_format(command, tbl_name)
        );
        RETURN;
      END IF;
      INSERT INTO pgboss.bam (name, version, status, queue, table_name, command)
      SELECT
        command_name,
        version,
        'pending',
        NULL,
        'job_common',
        pgboss.job_table_format(command, 'job_common')
      UNION ALL
      SELECT
        command_name,
        version,
        'pending',
        queue.name,
        queue.table_name,
        pgboss.job_table_format(command, queue.table_name)
      FROM pgboss.queue
      WHERE partition = true;
    END;
    $$;
CREATE TABLE pgboss.bam (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    version integer NOT NULL,
    status text DEFAULT 'pending'::text NOT NULL,
    queue text,
    table_name text NOT NULL,
    command text NOT NULL,
    error text,
    created_on timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    started_on timestamp with time zone,
    completed_on timestamp with time zone
);
CREATE TABLE pgboss.instance (
    id uuid NOT NULL,
    name text,
    host text NOT NULL,
    pid integer NOT NULL,
    version text NOT NULL,
    node_version text NOT NULL,
    application_name text,
    heartbeat_seconds integer NOT NULL,
    supervise boolean NOT NULL,
    schedule boolean NOT NULL,
    migrate boolean NOT NULL,
    persist_queue_stats boolean NOT NULL,
    persist_warnings boolean NOT NULL,
    pool_max integer,
    pool_total integer,
    pool_idle integer,
    pool_waiting integer,
    workers jsonb DEFAULT '[]'::jsonb NOT NULL,
    metrics jsonb,
    config jsonb DEFAULT '{}'::jsonb NOT NULL,
    crash_restarts integer DEFAULT 0 NOT NULL,
    crash_restarts_since timestamp with time zone,
    started_on timestamp with time zone DEFAULT now() NOT NULL,
    heartbeat_on timestamp with time zone DEFAULT now() NOT NULL,
    stopped_on timestamp with time zone
);
CREATE TABLE pgboss.job (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    priority integer DEFAULT 0 NOT NULL,
    data jsonb,
    state pgboss.job_state DEFAULT 'created'::pgboss.job_state NOT NULL,
    retry_limit integer DEFAULT 2 NOT NULL,
    retry_count integer DEFAULT 0 NOT NULL,
    retry_delay integer DEFAULT 0 NOT NULL,
    retry_backoff boolean DEFAULT false NOT NULL,
    retry_delay_max integer,
    expire_seconds integer DEFAULT 900 NOT NULL,
    deletion_seconds integer DEFAULT 604800 NOT NULL,
    singleton_key text,
    singleton_on timestamp without time zone,
    group_id text,
    group_tier text,
    start_after timestamp with time zone DEFAULT now() NOT NULL,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    started_on timestamp with time zone,
    completed_on timestamp with time zone,
    keep_until timestamp with time zone DEFAULT (now() + '336:00:00'::interval) NOT NULL,
    output jsonb,
    dead_letter text,
    policy text,
    heartbeat_on timestamp with time zone,
    heartbeat_seconds integer,
    blocked boolean DEFAULT false NOT NULL,
    blocking boolean DEFAULT false NOT NULL,
    pending_dependencies integer DEFAULT 0 NOT NULL,
    source_name text,
    source_id uuid,
    source_created_on timestamp with time zone,
    source_retry_count integer,
    source_output jsonb,
    source_root_id uuid,
    trace_context jsonb,
    upsert_by_key boolean
)
PARTITION BY LIST (name);
CREATE TABLE pgboss.job_common (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    priority integer DEFAULT 0 NOT NULL,
    data jsonb,
    state pgboss.job_state DEFAULT 'created'::pgboss.job_state NOT NULL,
    retry_limit integer DEFAULT 2 NOT NULL,
    retry_count integer DEFAULT 0 NOT NULL,
    retry_delay integer DEFAULT 0 NOT NULL,
    retry_backoff boolean DEFAULT false NOT NULL,
    retry_delay_max integer,
    expire_seconds integer DEFAULT 900 NOT NULL,
    deletion_seconds integer DEFAULT 604800 NOT NULL,
    singleton_key text,
    singleton_on timestamp without time zone,
    group_id text,
    group_tier text,
    start_after timestamp with time zone DEFAULT now() NOT NULL,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    started_on timestamp with time zone,
    completed_on timestamp with time zone,
    keep_until timestamp with time zone DEFAULT (now() + '336:00:00'::interval) NOT NULL,
    output jsonb,
    dead_letter text,
    policy text,
    heartbeat_on timestamp with time zone,
    heartbeat_seconds integer,
    blocked boolean DEFAULT false NOT NULL,
    blocking boolean DEFAULT false NOT NULL,
    pending_dependencies integer DEFAULT 0 NOT NULL,
    source_name text,
    source_id uuid,
    source_created_on timestamp with time zone,
    source_retry_count integer,
    source_output jsonb,
    source_root_id uuid,
    trace_context jsonb,
    upsert_by_key boolean,
    CONSTRAINT job_key_strict_fifo_singleton_key_check CHECK ((NOT ((policy = 'key_strict_fifo'::text) AND (singleton_key IS NULL))))
);
CREATE TABLE pgboss.job_dependency (
    child_name text NOT NULL,
    child_id uuid NOT NULL,
    parent_name text NOT NULL,
    parent_id uuid NOT NULL
);
CREATE TABLE pgboss.queue (
    name text NOT NULL,
    policy text NOT NULL,
    retry_limit integer NOT NULL,
    retry_delay integer NOT NULL,
    retry_backoff boolean NOT NULL,
    retry_delay_max integer,
    expire_seconds integer NOT NULL,
    retention_seconds integer NOT NULL,
    deletion_seconds integer NOT NULL,
    dead_letter text,
    partition boolean NOT NULL,
    table_name text NOT NULL,
    deferred_count integer DEFAULT 0 NOT NULL,
    blocked_count integer DEFAULT 0 NOT NULL,
    queued_count integer DEFAULT 0 NOT NULL,
    ready_count integer DEFAULT 0 NOT NULL,
    warning_queued integer DEFAULT 0 NOT NULL,
    active_count integer DEFAULT 0 NOT NULL,
    failed_count integer DEFAULT 0 NOT NULL,
    total_count integer DEFAULT 0 NOT NULL,
    retained_count integer,
    retained_on timestamp with time zone,
    created_delta integer DEFAULT 0 NOT NULL,
    completed_delta integer DEFAULT 0 NOT NULL,
    failed_delta integer DEFAULT 0 NOT NULL,
    delta_on timestamp with time zone,
    delta_seconds integer,
    wait_bins integer[],
    run_bins integer[],
    ready_oldest_seconds integer,
    ready_history integer[] DEFAULT '{}'::integer[] NOT NULL,
    heartbeat_seconds integer,
    notify boolean DEFAULT false NOT NULL,
    paused_on timestamp with time zone,
    singletons_active text[],
    monitor_claim_on timestamp with time zone,
    monitor_on timestamp with time zone,
    maintain_on timestamp with time zone,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    updated_on timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT queue_check CHECK ((dead_letter IS DISTINCT FROM name))
);
CREATE TABLE pgboss.queue_stats (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    deferred_count integer DEFAULT 0 NOT NULL,
    queued_count integer DEFAULT 0 NOT NULL,
    ready_count integer DEFAULT 0 NOT NULL,
    active_count integer DEFAULT 0 NOT NULL,
    failed_count integer DEFAULT 0 NOT NULL,
    total_count integer DEFAULT 0 NOT NULL,
    created_delta integer,
    completed_delta integer,
    failed_delta integer,
    delta_seconds integer,
    delta_on timestamp with time zone,
    wait_bins integer[],
    run_bins integer[],
    ready_oldest_seconds integer,
    captured_on timestamp with time zone DEFAULT now() NOT NULL
)
PARTITION BY RANGE (captured_on);
CREATE TABLE pgboss.queue_stats_20270104 (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    deferred_count integer DEFAULT 0 NOT NULL,
    queued_count integer DEFAULT 0 NOT NULL,
    ready_count integer DEFAULT 0 NOT NULL,
    active_count integer DEFAULT 0 NOT NULL,
    failed_count integer DEFAULT 0 NOT NULL,
    total_count integer DEFAULT 0 NOT NULL,
    created_delta integer,
    completed_delta integer,
    failed_delta integer,
    delta_seconds integer,
    delta_on timestamp with time zone,
    wait_bins integer[],
    run_bins integer[],
    ready_oldest_seconds integer,
    captured_on timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE pgboss.queue_stats_20270105 (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    deferred_count integer DEFAULT 0 NOT NULL,
    queued_count integer DEFAULT 0 NOT NULL,
    ready_count integer DEFAULT 0 NOT NULL,
    active_count integer DEFAULT 0 NOT NULL,
    failed_count integer DEFAULT 0 NOT NULL,
    total_count integer DEFAULT 0 NOT NULL,
    created_delta integer,
    completed_delta integer,
    failed_delta integer,
    delta_seconds integer,
    delta_on timestamp with time zone,
    wait_bins integer[],
    run_bins integer[],
    ready_oldest_seconds integer,
    captured_on timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE pgboss.schedule (
    name text NOT NULL,
    key text DEFAULT ''::text NOT NULL,
    kind text DEFAULT 'cron'::text NOT NULL,
    cron text NOT NULL,
    timezone text DEFAULT 'UTC'::text,
    data jsonb,
    options jsonb,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    updated_on timestamp with time zone DEFAULT now() NOT NULL,
    last_job_id uuid,
    sent_on timestamp with time zone,
    CONSTRAINT schedule_kind_check CHECK ((kind = ANY (ARRAY['cron'::text, 'rrule'::text])))
);
CREATE TABLE pgboss.subscription (
    event text NOT NULL,
    name text NOT NULL,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    updated_on timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE pgboss.version (
    version integer NOT NULL,
    cron_on timestamp with time zone,
    bam_on timestamp with time zone,
    flow_on timestamp with time zone,
    reindex_on timestamp with time zone,
    monitor_backoff_on timestamp with time zone
);
CREATE TABLE pgboss.warning (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    type text NOT NULL,
    message text NOT NULL,
    data jsonb,
    created_on timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE _prisma_migrations (
    id character varying(36) NOT NULL,
    checksum character varying(64) NOT NULL,
    finished_at timestamp with time zone,
    migration_name character varying(255) NOT NULL,
    logs text,
    rolled_back_at timestamp with time zone,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    applied_steps_count integer DEFAULT 0 NOT NULL
);
CREATE TABLE alert_incident (
    tenant_id integer NOT NULL,
    alert_id integer NOT NULL,
    subject_id integer NOT NULL,
    stamp text NOT NULL,
    seen_at double precision NOT NULL,
    fired_at double precision,
    concern jsonb NOT NULL
);
CREATE TABLE alert_notification (
    id integer NOT NULL,
    tenant_id integer NOT NULL,
    alert_id integer NOT NULL,
    via text NOT NULL,
    recipient text NOT NULL,
    key text NOT NULL,
    at double precision NOT NULL,
    event json NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    due_at double precision,
    sent_at double precision,
    error text
);
CREATE SEQUENCE alert_notification_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE alert_notification_id_seq OWNED BY alert_notification.id;
CREATE TABLE attempt_count (
    key text NOT NULL,
    count integer NOT NULL,
    resets_at timestamp(3) with time zone NOT NULL
);
CREATE TABLE audit_entry (
    id bigint NOT NULL,
    tenant_id integer NOT NULL,
    at timestamp(3) with time zone NOT NULL,
    actor jsonb NOT NULL,
    action text NOT NULL,
    subject text NOT NULL,
    before jsonb,
    after jsonb
);
CREATE SEQUENCE audit_entry_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE audit_entry_id_seq OWNED BY audit_entry.id;
CREATE TABLE credential (
    id text NOT NULL,
    person_id text NOT NULL,
    account_id text NOT NULL,
    provider_id text NOT NULL,
    password text,
    access_token text,
    refresh_token text,
    id_token text,
    access_token_expires_at timestamp(3) with time zone,
    refresh_token_expires_at timestamp(3) with time zone,
    scope text,
    created_at timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    updated_at timestamp(3) with time zone NOT NULL
);
CREATE TABLE definition (
    id integer NOT NULL,
    tenant_id integer NOT NULL,
    kind text NOT NULL,
    manager text NOT NULL,
    name text NOT NULL,
    settings json NOT NULL,
    sealed text,
    revision integer NOT NULL,
    version integer NOT NULL,
    created_version integer NOT NULL,
    deleted boolean NOT NULL,
    updated_at timestamp(3) with time zone NOT NULL
);
CREATE SEQUENCE definition_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE definition_id_seq OWNED BY definition.id;
CREATE TABLE delivery (
    tenant_id integer NOT NULL,
    queue_id integer NOT NULL,
    seq bigint NOT NULL,
    side smallint NOT NULL,
    message_id uuid NOT NULL,
    state smallint NOT NULL,
    priority smallint NOT NULL,
    size integer NOT NULL,
    arrived_at bigint NOT NULL,
    place bigint,
    group_key text,
    due_at bigint,
    parked_on integer,
    data json
)
WITH (autovacuum_vacuum_scale_factor='0.02', autovacuum_vacuum_threshold='100000', autovacuum_vacuum_cost_delay='1', vacuum_truncate='false');
CREATE TABLE endpoint_state (
    endpoint_id integer NOT NULL,
    tenant_id integer NOT NULL,
    breaker_key text,
    breaker_cause text DEFAULT ''::text NOT NULL,
    opened_at double precision DEFAULT 0 NOT NULL,
    probe_at double precision DEFAULT 0 NOT NULL,
    failed_probes integer DEFAULT 0 NOT NULL,
    booked_until double precision DEFAULT 0 NOT NULL,
    booked_rate double precision DEFAULT 0 NOT NULL,
    slot_leases jsonb DEFAULT '[]'::jsonb NOT NULL,
    created_version integer DEFAULT 0 NOT NULL,
    delivered bigint DEFAULT 0 NOT NULL,
    failed bigint DEFAULT 0 NOT NULL,
    last_delivered_at double precision,
    attempts jsonb DEFAULT '[]'::jsonb NOT NULL,
    failures jsonb DEFAULT '[]'::jsonb NOT NULL
);
CREATE TABLE event (
    tenant_id integer NOT NULL,
    message_id uuid NOT NULL,
    id bigint NOT NULL,
    queue_id integer NOT NULL,
    at bigint NOT NULL,
    ended boolean NOT NULL,
    data json NOT NULL
);
CREATE SEQUENCE event_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE event_id_seq OWNED BY event.id;
CREATE TABLE gauge (
    tenant_id integer NOT NULL,
    subject_id integer NOT NULL,
    revision bigint NOT NULL,
    sampled_at bigint NOT NULL,
    working boolean NOT NULL,
    depth bigint NOT NULL,
    oldest_at bigint,
    passed_seq bigint NOT NULL,
    counters json NOT NULL
);
CREATE TABLE idempotency_key (
    tenant_id integer NOT NULL,
    queue_id integer NOT NULL,
    key text NOT NULL,
    message_id uuid NOT NULL,
    digest text NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE inbox (
    endpoint_id integer NOT NULL,
    tenant_id integer NOT NULL,
    created_version integer NOT NULL,
    calls bigint NOT NULL
);
CREATE TABLE inbox_request (
    tenant_id integer NOT NULL,
    endpoint_id integer NOT NULL,
    place integer NOT NULL,
    created_version integer NOT NULL,
    number double precision NOT NULL,
    at double precision NOT NULL,
    status integer NOT NULL,
    path text NOT NULL,
    headers json NOT NULL,
    size integer NOT NULL,
    body bytea NOT NULL
);
CREATE TABLE link (
    id text NOT NULL,
    purpose text NOT NULL,
    digest text NOT NULL,
    email text DEFAULT ''::text NOT NULL,
    tenant_id integer,
    role text,
    created_by text,
    expires_at timestamp(3) with time zone NOT NULL
);
CREATE TABLE membership (
    tenant_id integer NOT NULL,
    person_id text NOT NULL,
    role text NOT NULL,
    created_at timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);
CREATE TABLE message (
    tenant_id integer NOT NULL,
    id uuid NOT NULL,
    label text,
    correlation_id text,
    group_key text,
    properties json NOT NULL,
    body bytea NOT NULL
);
CREATE TABLE person (
    id text NOT NULL,
    name text NOT NULL,
    email text NOT NULL,
    email_verified boolean DEFAULT false NOT NULL,
    image text,
    two_factor_enabled boolean DEFAULT false NOT NULL,
    operator boolean DEFAULT false NOT NULL,
    created_at timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    updated_at timestamp(3) with time zone NOT NULL
);
CREATE TABLE queue_state (
    tenant_id integer NOT NULL,
    id integer NOT NULL,
    revision bigint DEFAULT 0 NOT NULL,
    depth integer DEFAULT 0 NOT NULL,
    due_at bigint,
    lane_work boolean DEFAULT false NOT NULL,
    parked boolean DEFAULT false NOT NULL,
    data json DEFAULT '{}'::json NOT NULL
)
WITH (fillfactor='50', autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000');
CREATE TABLE recovery_job (
    tenant_id integer NOT NULL,
    id text NOT NULL,
    queue_id integer NOT NULL,
    task json NOT NULL,
    total integer NOT NULL,
    exact boolean NOT NULL,
    outcome json,
    created_at timestamp(3) with time zone NOT NULL,
    finished_at timestamp(3) with time zone
);
CREATE TABLE retention_hold (
    tenant_id integer NOT NULL,
    message_id uuid NOT NULL,
    due_at bigint NOT NULL
);
CREATE TABLE retention_mark (
    tenant_id integer NOT NULL,
    queue_id integer NOT NULL,
    at bigint NOT NULL,
    event_id bigint NOT NULL
);
CREATE TABLE rule_version (
    tenant_id integer NOT NULL,
    rule_id integer NOT NULL,
    version integer NOT NULL,
    settings json NOT NULL,
    author text NOT NULL,
    created_at timestamp(3) with time zone NOT NULL
);
CREATE TABLE sample (
    tenant_id integer NOT NULL,
    subject_id integer NOT NULL,
    step_seconds integer NOT NULL,
    at bigint NOT NULL,
    arrived bigint NOT NULL,
    consumed bigint NOT NULL,
    consumed_ms double precision NOT NULL,
    failed_attempts bigint NOT NULL,
    dead_lettered bigint NOT NULL,
    depth_before bigint NOT NULL,
    oldest_before bigint
);
CREATE TABLE secret_check (
    id integer NOT NULL,
    fingerprint text NOT NULL
);
CREATE TABLE session (
    id text NOT NULL,
    person_id text NOT NULL,
    token text NOT NULL,
    ip_address text,
    user_agent text,
    expires_at timestamp(3) with time zone NOT NULL,
    created_at timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    updated_at timestamp(3) with time zone NOT NULL
);
CREATE TABLE tenant (
    id integer NOT NULL,
    name text NOT NULL,
    settings_version integer DEFAULT 0 NOT NULL,
    suspended boolean DEFAULT false NOT NULL,
    deleting boolean DEFAULT false NOT NULL,
    quotas jsonb DEFAULT '{}'::jsonb NOT NULL,
    freed_bytes bigint DEFAULT 0 NOT NULL,
    created_at timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);
CREATE SEQUENCE tenant_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE tenant_id_seq OWNED BY tenant.id;
CREATE TABLE token (
    id text NOT NULL,
    tenant_id integer NOT NULL,
    name text NOT NULL,
    digest text NOT NULL,
    last_four text NOT NULL,
    grants jsonb NOT NULL,
    created_by text,
    created_at timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    expires_at timestamp(3) with time zone,
    last_used_at timestamp(3) with time zone
);
CREATE TABLE two_factor (
    id text NOT NULL,
    person_id text NOT NULL,
    secret text NOT NULL,
    backup_codes text NOT NULL,
    verified boolean DEFAULT true NOT NULL,
    failed_verification_count integer DEFAULT 0 NOT NULL,
    locked_until timestamp(3) with time zone
);
CREATE TABLE verification (
    id text NOT NULL,
    identifier text NOT NULL,
    value text NOT NULL,
    expires_at timestamp(3) with time zone NOT NULL,
    created_at timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    updated_at timestamp(3) with time zone NOT NULL
);
ALTER TABLE ONLY pgboss.job ATTACH PARTITION pgboss.job_common DEFAULT;
ALTER TABLE ONLY pgboss.queue_stats ATTACH PARTITION pgboss.queue_stats_20270104 FOR VALUES FROM ('2027-01-04 00:00:00+00') TO ('2027-01-05 00:00:00+00');
ALTER TABLE ONLY pgboss.queue_stats ATTACH PARTITION pgboss.queue_stats_20270105 FOR VALUES FROM ('2027-01-05 00:00:00+00') TO ('2027-01-06 00:00:00+00');
ALTER TABLE ONLY alert_notification ALTER COLUMN id SET DEFAULT nextval('alert_notification_id_seq'::regclass);
ALTER TABLE ONLY audit_entry ALTER COLUMN id SET DEFAULT nextval('audit_entry_id_seq'::regclass);
ALTER TABLE ONLY definition ALTER COLUMN id SET DEFAULT nextval('definition_id_seq'::regclass);
ALTER TABLE ONLY event ALTER COLUMN id SET DEFAULT nextval('event_id_seq'::regclass);
ALTER TABLE ONLY tenant ALTER COLUMN id SET DEFAULT nextval('tenant_id_seq'::regclass);
INSERT INTO pgboss.job_common VALUES
	('6ff612b6-8cf7-4612-98e7-9c1eba8f6a2c', 'recovery', 0, '{"id": "job_2bbd49b0fecff5dfc36dfb4d", "tenantId": 1}', 'created', 1000000, 0, 2, false, NULL, 900, 3600, NULL, NULL, NULL, NULL, now() + interval '-352 ms', now() + interval '-352 ms', NULL, NULL, now() + interval '1209599648 ms', NULL, NULL, 'standard', NULL, 10, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO pgboss.queue VALUES
	('__pgboss__send-it', 'standard', 2, 0, false, NULL, 900, 1209600, 604800, NULL, false, 'job_common', 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, '{}', NULL, false, NULL, NULL, NULL, NULL, NULL, now() + interval '-6842 ms', now() + interval '-6842 ms'),
	('accounts', 'exclusive', 0, 0, false, NULL, 900, 1209600, 3600, NULL, false, 'job_common', 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, '{}', 30, false, NULL, NULL, NULL, NULL, NULL, now() + interval '-6685 ms', now() + interval '-6685 ms'),
	('recovery', 'standard', 1000000, 2, false, NULL, 900, 1209600, 3600, NULL, false, 'job_common', 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, '{}', 10, false, NULL, NULL, NULL, NULL, NULL, now() + interval '-6460 ms', now() + interval '-6460 ms'),
	('retention', 'exclusive', 0, 0, false, NULL, 900, 1209600, 3600, NULL, false, 'job_common', 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, '{}', 30, false, NULL, NULL, NULL, NULL, NULL, now() + interval '-6456 ms', now() + interval '-6456 ms'),
	('lanes', 'exclusive', 1073741824, 0, false, NULL, 82800, 1209600, 604800, NULL, false, 'job_common', 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, '{}', 10, false, NULL, NULL, NULL, NULL, NULL, now() + interval '-6445 ms', now() + interval '-6445 ms');
INSERT INTO pgboss.schedule VALUES
	('accounts', '', 'cron', '*/10 * * * *', 'UTC', NULL, '{}', now() + interval '-6645 ms', now() + interval '-6645 ms', NULL, now() + interval '-6645 ms'),
	('retention', '', 'cron', '* * * * *', 'UTC', NULL, '{}', now() + interval '-6449 ms', now() + interval '-6449 ms', NULL, now() + interval '-6449 ms');
INSERT INTO pgboss.version VALUES
	(48, now() + interval '-6695 ms', NULL, now() + interval '-1838 ms', NULL, NULL);
INSERT INTO _prisma_migrations VALUES
	('927ef7bc-60d6-4d1d-9491-95824c17d64b', '815d7d4ee3a3cec90551fbd803007649a8eb345355a8287be9ac60b94cf37eab', '2027-01-04 13:08:47.156401+00', '0001_tables', NULL, NULL, '2027-01-04 13:08:47.026571+00', 1),
	('0713c24d-36cc-4c0d-8c48-9026c0df6616', '7fe68bfad0ed3387cc98a509d6f34abb55b2960e318a32dc0f5ed8632426dda0', '2027-01-04 13:08:47.161945+00', '0002_storage', NULL, NULL, '2027-01-04 13:08:47.156906+00', 1);
INSERT INTO audit_entry VALUES
	(1, 1, '2027-01-04 13:08:48.97+00', '{"id": "operator", "name": "operator", "type": "system"}', 'manager.created', 'main', NULL, '{"tracking": true, "description": "", "reportQueue": null, "deadLetterQueue": "SYSTEM.DEAD.LETTER", "triggerInterval": 60, "defaultTransmissionQueue": null}'),
	(2, 1, '2027-01-04 13:08:48.97+00', '{"id": "operator", "name": "operator", "type": "system"}', 'queue.created', 'SYSTEM.DEAD.LETTER@main', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(3, 1, '2027-01-04 13:08:48.97+00', '{"id": "operator", "name": "operator", "type": "system"}', 'queue.created', 'SYSTEM.JOURNAL@main', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(4, 1, '2027-01-04 13:08:48.97+00', '{"id": "operator", "name": "operator", "type": "system"}', 'queue.created', 'SYSTEM.DEFAULT.INITIATION.QUEUE@main', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(5, 1, '2027-01-04 13:08:48.97+00', '{"id": "operator", "name": "operator", "type": "system"}', 'queue.created', 'SYSTEM.CHANNEL.INITQ@main', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(6, 1, '2027-01-04 13:08:49.019+00', '{"id": "operator", "name": "operator", "type": "system"}', 'token.created', 'first token', NULL, '{"name": "first token", "grants": [{"queues": "*", "permissions": ["send", "peek", "receive", "manage"]}], "expiresAt": null}'),
	(7, 2, '2027-01-04 13:08:50.351+00', '{"id": "operator", "name": "operator", "type": "system"}', 'manager.created', 'main', NULL, '{"tracking": true, "description": "", "reportQueue": null, "deadLetterQueue": "SYSTEM.DEAD.LETTER", "triggerInterval": 60, "defaultTransmissionQueue": null}'),
	(8, 2, '2027-01-04 13:08:50.351+00', '{"id": "operator", "name": "operator", "type": "system"}', 'queue.created', 'SYSTEM.DEAD.LETTER@main', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(9, 2, '2027-01-04 13:08:50.351+00', '{"id": "operator", "name": "operator", "type": "system"}', 'queue.created', 'SYSTEM.JOURNAL@main', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(10, 2, '2027-01-04 13:08:50.351+00', '{"id": "operator", "name": "operator", "type": "system"}', 'queue.created', 'SYSTEM.DEFAULT.INITIATION.QUEUE@main', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(11, 2, '2027-01-04 13:08:50.351+00', '{"id": "operator", "name": "operator", "type": "system"}', 'queue.created', 'SYSTEM.CHANNEL.INITQ@main', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(12, 2, '2027-01-04 13:08:50.419+00', '{"id": "operator", "name": "operator", "type": "system"}', 'token.created', 'first token', NULL, '{"name": "first token", "grants": [{"queues": "*", "permissions": ["send", "peek", "receive", "manage"]}], "expiresAt": null}'),
	(13, 1, '2027-01-04 13:08:50.566+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'queue.created', 'orders@main', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(14, 1, '2027-01-04 13:08:50.627+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'queue.created', 'audit@main', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(15, 1, '2027-01-04 13:08:50.65+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'queue.created', 'payments@main', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(16, 1, '2027-01-04 13:08:50.669+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'queue.created', 'receipts@main', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(17, 1, '2027-01-04 13:08:50.697+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'queue.created', 'refunds@main', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(18, 1, '2027-01-04 13:08:50.714+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'queue.created', 'inbox@main', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(20, 1, '2027-01-04 13:08:50.755+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'queue.created', 'letters@main', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(22, 1, '2027-01-04 13:08:50.797+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'queue.created', 'starts@main', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(24, 1, '2027-01-04 13:08:50.83+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'endpoint.created', 'bill', NULL, '{"url": "http://receiver.invalid/bill", "auth": {"type": "none"}, "retry": {"delaysSeconds": [600, 600]}, "listen": false, "paused": false, "headers": {}, "rateLimit": null, "description": "", "timeoutSeconds": 30, "concurrencyLimit": null}'),
	(31, 1, '2027-01-04 13:08:50.955+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'rule.created', 'ship', NULL, '{"stop": false, "action": {"type": "webhook", "endpoint": "ship"}, "conditions": [], "description": ""}'),
	(33, 1, '2027-01-04 13:08:50.989+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'trigger.created', 'billing@main', NULL, '{"queue": "orders", "rules": ["bill", "mail", "audit"], "enabled": true, "unmatched": "keep", "processing": "retrieve", "serialized": false, "description": ""}'),
	(36, 1, '2027-01-04 13:08:51.233+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'rule.created', 'charge', NULL, '{"stop": false, "action": {"type": "webhook", "endpoint": "charge"}, "conditions": [], "description": ""}'),
	(42, 1, '2027-01-04 13:08:51.402+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'endpoint.created', 'parked', NULL, '{"url": "http://receiver.invalid/parked", "auth": {"type": "none"}, "retry": {"delaysSeconds": [5, 30, 120, 600, 1800, 3600, 7200, 14400, 28800, 43200, 43200, 57600, 64800]}, "listen": false, "paused": true, "headers": {}, "rateLimit": null, "description": "", "timeoutSeconds": 30, "concurrencyLimit": null}'),
	(45, 1, '2027-01-04 13:08:51.49+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'queue.created', 'grouped@main', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(47, 1, '2027-01-04 13:08:51.519+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'rule.created', 'grouped', NULL, '{"stop": false, "action": {"type": "webhook", "endpoint": "grouped"}, "conditions": [], "description": ""}'),
	(49, 1, '2027-01-04 13:08:51.599+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'queue.created', 'serial@main', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(50, 1, '2027-01-04 13:08:51.615+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'endpoint.created', 'serial', NULL, '{"url": "http://receiver.invalid/serial", "auth": {"type": "none"}, "retry": {"delaysSeconds": [600, 600]}, "listen": false, "paused": false, "headers": {}, "rateLimit": null, "description": "", "timeoutSeconds": 30, "concurrencyLimit": null}'),
	(54, 1, '2027-01-04 13:08:51.79+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'endpoint.created', 'delayed', NULL, '{"url": "http://receiver.invalid/delayed", "auth": {"type": "none"}, "retry": {"delaysSeconds": [5, 30, 120, 600, 1800, 3600, 7200, 14400, 28800, 43200, 43200, 57600, 64800]}, "listen": false, "paused": false, "headers": {}, "rateLimit": null, "description": "", "timeoutSeconds": 30, "concurrencyLimit": null}'),
	(68, 1, '2027-01-04 13:08:52.244+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'queue.created', 'jobs@main', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": {"data": "", "type": "first", "depth": 1, "rearm": "auto", "enabled": true, "process": "worker", "minPriority": 0, "maxWaitSeconds": null, "initiationQueue": "starts"}, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(69, 1, '2027-01-04 13:08:52.256+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'queue.created', 'rows@main', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": {"data": "", "type": "depth", "depth": 2, "rearm": "manual", "enabled": true, "process": "worker", "minPriority": 0, "maxWaitSeconds": null, "initiationQueue": "starts"}, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(19, 1, '2027-01-04 13:08:50.734+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'queue.created', 'expiring@main', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(21, 1, '2027-01-04 13:08:50.777+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'queue.created', 'init@main', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(23, 1, '2027-01-04 13:08:50.812+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'queue.created', 'keyed@main', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(25, 1, '2027-01-04 13:08:50.864+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'rule.created', 'bill', NULL, '{"stop": false, "action": {"type": "webhook", "endpoint": "bill"}, "conditions": [], "description": ""}'),
	(26, 1, '2027-01-04 13:08:50.882+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'endpoint.created', 'mail', NULL, '{"url": "http://receiver.invalid/mail", "auth": {"type": "none"}, "retry": {"delaysSeconds": [600, 600]}, "listen": false, "paused": false, "headers": {}, "rateLimit": null, "description": "", "timeoutSeconds": 30, "concurrencyLimit": null}'),
	(27, 1, '2027-01-04 13:08:50.899+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'rule.created', 'mail', NULL, '{"stop": false, "action": {"type": "webhook", "endpoint": "mail"}, "conditions": [], "description": ""}'),
	(28, 1, '2027-01-04 13:08:50.916+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'endpoint.created', 'reserve', NULL, '{"url": "http://receiver.invalid/reserve", "auth": {"type": "none"}, "retry": {"delaysSeconds": [600, 600]}, "listen": false, "paused": false, "headers": {}, "rateLimit": null, "description": "", "timeoutSeconds": 30, "concurrencyLimit": null}'),
	(29, 1, '2027-01-04 13:08:50.93+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'rule.created', 'reserve', NULL, '{"stop": false, "action": {"type": "webhook", "endpoint": "reserve"}, "conditions": [], "description": ""}'),
	(30, 1, '2027-01-04 13:08:50.942+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'endpoint.created', 'ship', NULL, '{"url": "http://receiver.invalid/ship", "auth": {"type": "none"}, "retry": {"delaysSeconds": [600, 600]}, "listen": false, "paused": false, "headers": {}, "rateLimit": null, "description": "", "timeoutSeconds": 30, "concurrencyLimit": null}'),
	(32, 1, '2027-01-04 13:08:50.975+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'rule.created', 'audit', NULL, '{"stop": false, "action": {"type": "forward", "queues": ["audit"]}, "conditions": [], "description": ""}'),
	(34, 1, '2027-01-04 13:08:51.01+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'trigger.created', 'stock@main', NULL, '{"queue": "orders", "rules": ["ship", "reserve"], "enabled": true, "unmatched": "keep", "processing": "retrieve", "serialized": false, "description": ""}'),
	(35, 1, '2027-01-04 13:08:51.175+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'endpoint.created', 'charge', NULL, '{"url": "http://receiver.invalid/charge", "auth": {"type": "none"}, "retry": {"delaysSeconds": [600, 600]}, "listen": false, "paused": false, "headers": {}, "rateLimit": null, "description": "", "timeoutSeconds": 30, "concurrencyLimit": null}'),
	(37, 1, '2027-01-04 13:08:51.261+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'endpoint.created', 'notify', NULL, '{"url": "http://receiver.invalid/notify", "auth": {"type": "none"}, "retry": {"delaysSeconds": [600, 600]}, "listen": false, "paused": false, "headers": {}, "rateLimit": null, "description": "", "timeoutSeconds": 30, "concurrencyLimit": null}'),
	(38, 1, '2027-01-04 13:08:51.28+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'rule.created', 'notify', NULL, '{"stop": false, "action": {"type": "webhook", "endpoint": "notify"}, "conditions": [], "description": ""}'),
	(39, 1, '2027-01-04 13:08:51.295+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'rule.created', 'receipt', NULL, '{"stop": false, "action": {"type": "forward", "queues": ["receipts"]}, "conditions": [], "description": ""}'),
	(40, 1, '2027-01-04 13:08:51.311+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'trigger.created', 'payments@main', NULL, '{"queue": "payments", "rules": ["receipt", "charge", "notify"], "enabled": true, "unmatched": "keep", "processing": "transactional", "serialized": false, "description": ""}'),
	(41, 1, '2027-01-04 13:08:51.389+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'queue.created', 'parked@main', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(43, 1, '2027-01-04 13:08:51.416+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'rule.created', 'parked', NULL, '{"stop": false, "action": {"type": "webhook", "endpoint": "parked"}, "conditions": [], "description": ""}'),
	(44, 1, '2027-01-04 13:08:51.429+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'trigger.created', 'parked@main', NULL, '{"queue": "parked", "rules": ["parked"], "enabled": true, "unmatched": "keep", "processing": "retrieve", "serialized": false, "description": ""}'),
	(46, 1, '2027-01-04 13:08:51.504+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'endpoint.created', 'grouped', NULL, '{"url": "http://receiver.invalid/grouped", "auth": {"type": "none"}, "retry": {"delaysSeconds": [600, 600]}, "listen": false, "paused": false, "headers": {}, "rateLimit": null, "description": "", "timeoutSeconds": 30, "concurrencyLimit": null}'),
	(48, 1, '2027-01-04 13:08:51.533+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'trigger.created', 'grouped@main', NULL, '{"queue": "grouped", "rules": ["grouped"], "enabled": true, "unmatched": "keep", "processing": "retrieve", "serialized": false, "description": ""}'),
	(51, 1, '2027-01-04 13:08:51.632+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'rule.created', 'serial', NULL, '{"stop": false, "action": {"type": "webhook", "endpoint": "serial"}, "conditions": [], "description": ""}'),
	(52, 1, '2027-01-04 13:08:51.645+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'trigger.created', 'serial@main', NULL, '{"queue": "serial", "rules": ["serial"], "enabled": true, "unmatched": "keep", "processing": "retrieve", "serialized": true, "description": ""}'),
	(63, 1, '2027-01-04 13:08:52+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'rule.created', 'watched', NULL, '{"stop": false, "action": {"type": "webhook", "endpoint": "watched"}, "conditions": [], "description": ""}'),
	(67, 1, '2027-01-04 13:08:52.233+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'process.created', 'worker@main', NULL, '{"args": [], "mqtmc2": false, "program": "worker", "endpoint": null, "userData": "", "description": "", "timeoutSeconds": null, "environmentData": ""}'),
	(53, 1, '2027-01-04 13:08:51.771+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'queue.created', 'delayed@main', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(55, 1, '2027-01-04 13:08:51.808+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'rule.created', 'delayed', NULL, '{"stop": false, "action": {"type": "webhook", "endpoint": "delayed"}, "conditions": [], "description": ""}'),
	(57, 1, '2027-01-04 13:08:51.856+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'queue.created', 'sorted@main', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(61, 1, '2027-01-04 13:08:51.973+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'queue.created', 'watched@main', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(62, 1, '2027-01-04 13:08:51.985+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'endpoint.created', 'watched', NULL, '{"url": "http://receiver.invalid/watched", "auth": {"type": "none"}, "retry": {"delaysSeconds": [600, 600]}, "listen": false, "paused": false, "headers": {}, "rateLimit": null, "description": "", "timeoutSeconds": 30, "concurrencyLimit": null}'),
	(56, 1, '2027-01-04 13:08:51.822+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'trigger.created', 'delayed@main', NULL, '{"queue": "delayed", "rules": ["delayed"], "enabled": true, "unmatched": "keep", "processing": "retrieve", "serialized": false, "description": ""}'),
	(58, 1, '2027-01-04 13:08:51.87+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'endpoint.created', 'sorted', NULL, '{"url": "http://receiver.invalid/sorted", "auth": {"type": "none"}, "retry": {"delaysSeconds": [5, 30, 120, 600, 1800, 3600, 7200, 14400, 28800, 43200, 43200, 57600, 64800]}, "listen": false, "paused": false, "headers": {}, "rateLimit": null, "description": "", "timeoutSeconds": 30, "concurrencyLimit": null}'),
	(59, 1, '2027-01-04 13:08:51.885+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'rule.created', 'sorted', NULL, '{"stop": false, "action": {"type": "webhook", "endpoint": "sorted"}, "conditions": ["label == \"wanted\""], "description": ""}'),
	(60, 1, '2027-01-04 13:08:51.907+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'trigger.created', 'sorted@main', NULL, '{"queue": "sorted", "rules": ["sorted"], "enabled": true, "unmatched": "keep", "processing": "retrieve", "serialized": false, "description": ""}'),
	(64, 1, '2027-01-04 13:08:52.013+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'trigger.created', 'watched@main', NULL, '{"queue": "watched", "rules": ["watched"], "enabled": true, "unmatched": "keep", "processing": "peek", "serialized": false, "description": ""}'),
	(65, 1, '2027-01-04 13:08:52.112+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'rule.created', 'print', NULL, '{"stop": false, "action": {"args": [], "type": "command", "retry": {"delaysSeconds": [600, 600]}, "program": "cat", "timeoutSeconds": 300, "initiationQueue": "init"}, "conditions": [], "description": ""}'),
	(66, 1, '2027-01-04 13:08:52.124+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'trigger.created', 'letters@main', NULL, '{"queue": "letters", "rules": ["print"], "enabled": true, "unmatched": "keep", "processing": "retrieve", "serialized": false, "description": ""}'),
	(70, 1, '2027-01-04 13:08:53.306+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'endpoint.created', 'start', NULL, '{"url": "http://receiver.invalid/start", "auth": {"type": "none"}, "retry": {"delaysSeconds": [600, 600]}, "listen": false, "paused": false, "headers": {}, "rateLimit": null, "description": "", "timeoutSeconds": 30, "concurrencyLimit": null}'),
	(71, 1, '2027-01-04 13:08:53.319+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'process.created', 'hook@main', NULL, '{"args": [], "mqtmc2": false, "program": null, "endpoint": "start", "userData": "", "description": "", "timeoutSeconds": null, "environmentData": ""}'),
	(72, 1, '2027-01-04 13:08:53.33+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'queue.created', 'tasks@main', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": {"data": "", "type": "every", "depth": 1, "rearm": "auto", "enabled": true, "process": "hook", "minPriority": 0, "maxWaitSeconds": null, "initiationQueue": null}, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(73, 1, '2027-01-04 13:08:53.382+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'endpoint.created', 'credit', NULL, '{"url": "http://receiver.invalid/credit", "auth": {"type": "none"}, "retry": {"delaysSeconds": []}, "listen": false, "paused": false, "headers": {}, "rateLimit": null, "description": "", "timeoutSeconds": 30, "concurrencyLimit": null}'),
	(74, 1, '2027-01-04 13:08:53.398+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'rule.created', 'credit', NULL, '{"stop": false, "action": {"type": "webhook", "endpoint": "credit"}, "conditions": [], "description": ""}'),
	(75, 1, '2027-01-04 13:08:53.411+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'endpoint.created', 'refund', NULL, '{"url": "http://receiver.invalid/refund", "auth": {"type": "none"}, "retry": {"delaysSeconds": []}, "listen": false, "paused": false, "headers": {}, "rateLimit": null, "description": "", "timeoutSeconds": 30, "concurrencyLimit": null}'),
	(76, 1, '2027-01-04 13:08:53.424+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'rule.created', 'refund', NULL, '{"stop": false, "action": {"type": "webhook", "endpoint": "refund"}, "conditions": [], "description": ""}'),
	(77, 1, '2027-01-04 13:08:53.436+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'trigger.created', 'refunds@main', NULL, '{"queue": "refunds", "rules": ["credit", "refund"], "enabled": true, "unmatched": "keep", "processing": "retrieve", "serialized": false, "description": ""}'),
	(78, 2, '2027-01-04 13:08:53.5+00', '{"id": "tok_8c51a7bca2e10e8bfcc17af8", "name": "first token", "type": "token"}', 'manager.created', 'DEPOT', NULL, '{"tracking": true, "description": "", "reportQueue": null, "deadLetterQueue": "SYSTEM.DEAD.LETTER", "triggerInterval": 60, "defaultTransmissionQueue": null}'),
	(79, 2, '2027-01-04 13:08:53.5+00', '{"id": "tok_8c51a7bca2e10e8bfcc17af8", "name": "first token", "type": "token"}', 'queue.created', 'SYSTEM.DEAD.LETTER@DEPOT', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(80, 2, '2027-01-04 13:08:53.5+00', '{"id": "tok_8c51a7bca2e10e8bfcc17af8", "name": "first token", "type": "token"}', 'queue.created', 'SYSTEM.JOURNAL@DEPOT', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(81, 2, '2027-01-04 13:08:53.5+00', '{"id": "tok_8c51a7bca2e10e8bfcc17af8", "name": "first token", "type": "token"}', 'queue.created', 'SYSTEM.DEFAULT.INITIATION.QUEUE@DEPOT', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(82, 2, '2027-01-04 13:08:53.5+00', '{"id": "tok_8c51a7bca2e10e8bfcc17af8", "name": "first token", "type": "token"}', 'queue.created', 'SYSTEM.CHANNEL.INITQ@DEPOT', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(83, 2, '2027-01-04 13:08:53.516+00', '{"id": "tok_8c51a7bca2e10e8bfcc17af8", "name": "first token", "type": "token"}', 'queue.created', 'in@DEPOT', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(85, 1, '2027-01-04 13:08:53.543+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'channel.created', 'main.DEPOT@main', NULL, '{"type": "sender", "batchSize": 1000, "description": "", "longRetries": 999999999, "shortRetries": 10, "fullQueueWait": 60, "connectionName": "", "longRetryInterval": 60, "transmissionQueue": "DEPOT", "disconnectInterval": 6000, "shortRetryInterval": 600}'),
	(86, 2, '2027-01-04 13:08:53.562+00', '{"id": "tok_8c51a7bca2e10e8bfcc17af8", "name": "first token", "type": "token"}', 'channel.created', 'main.DEPOT@DEPOT', NULL, '{"type": "receiver", "batchSize": 1000, "description": "", "longRetries": 999999999, "shortRetries": 10, "fullQueueWait": 60, "connectionName": "", "longRetryInterval": 60, "transmissionQueue": null, "disconnectInterval": 6000, "shortRetryInterval": 5}'),
	(89, 1, '2027-01-04 13:08:53.74+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'queue.created', 'bulk@main', NULL, '{"type": "local", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": null, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 1, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(90, 1, '2027-01-04 13:08:53.82+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'queue.redriven', 'SYSTEM.DEAD.LETTER@main', NULL, '{"job": "job_2bbd49b0fecff5dfc36dfb4d", "count": 8, "criteria": {"origin": "bulk"}}'),
	(84, 1, '2027-01-04 13:08:53.53+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'queue.created', 'DEPOT@main', NULL, '{"type": "transmission", "order": "priority", "target": null, "journal": false, "maxDepth": 5000000, "putEnabled": true, "triggering": {"data": "", "type": "first", "depth": 1, "rearm": "auto", "enabled": true, "process": null, "minPriority": 0, "maxWaitSeconds": null, "initiationQueue": null}, "description": "", "remoteQueue": null, "backoutQueue": null, "remoteManager": null, "receiveEnabled": true, "defaultPriority": 3, "backoutThreshold": 10, "retentionSeconds": 604800, "transmissionQueue": null}'),
	(87, 2, '2027-01-04 13:08:53.581+00', '{"id": "tok_8c51a7bca2e10e8bfcc17af8", "name": "first token", "type": "token"}', 'channel.updated', 'main.DEPOT@DEPOT', '{"type": "receiver", "batchSize": 1000, "description": "", "longRetries": 999999999, "shortRetries": 10, "fullQueueWait": 60, "connectionName": "", "longRetryInterval": 60, "transmissionQueue": null, "disconnectInterval": 6000, "shortRetryInterval": 5}', '{"type": "receiver", "batchSize": 1000, "description": "", "longRetries": 999999999, "shortRetries": 10, "fullQueueWait": 60, "connectionName": "", "secretsChanged": true, "longRetryInterval": 60, "transmissionQueue": null, "disconnectInterval": 6000, "shortRetryInterval": 5}'),
	(88, 1, '2027-01-04 13:08:53.597+00', '{"id": "tok_6dcb1f1db9c531657b9ef88b", "name": "first token", "type": "token"}', 'channel.updated', 'main.DEPOT@main', '{"type": "sender", "batchSize": 1000, "description": "", "longRetries": 999999999, "shortRetries": 10, "fullQueueWait": 60, "connectionName": "", "longRetryInterval": 60, "transmissionQueue": "DEPOT", "disconnectInterval": 6000, "shortRetryInterval": 600}', '{"type": "sender", "batchSize": 1000, "description": "", "longRetries": 999999999, "shortRetries": 10, "fullQueueWait": 60, "connectionName": "", "secretsChanged": true, "longRetryInterval": 60, "transmissionQueue": "DEPOT", "disconnectInterval": 6000, "shortRetryInterval": 600}');
INSERT INTO definition VALUES
	(1, 1, 'manager', '', 'main', '{"description":"","tracking":true,"reportQueue":null,"deadLetterQueue":"SYSTEM.DEAD.LETTER","defaultTransmissionQueue":null,"triggerInterval":60}', NULL, 1, 5, 1, false, '2027-01-04 13:08:48.97+00'),
	(2, 1, 'queue', 'main', 'SYSTEM.DEAD.LETTER', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 5, 2, false, '2027-01-04 13:08:48.97+00'),
	(3, 1, 'queue', 'main', 'SYSTEM.JOURNAL', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 5, 3, false, '2027-01-04 13:08:48.97+00'),
	(4, 1, 'queue', 'main', 'SYSTEM.DEFAULT.INITIATION.QUEUE', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 5, 4, false, '2027-01-04 13:08:48.97+00'),
	(5, 1, 'queue', 'main', 'SYSTEM.CHANNEL.INITQ', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 5, 5, false, '2027-01-04 13:08:48.97+00'),
	(6, 2, 'manager', '', 'main', '{"description":"","tracking":true,"reportQueue":null,"deadLetterQueue":"SYSTEM.DEAD.LETTER","defaultTransmissionQueue":null,"triggerInterval":60}', NULL, 1, 5, 1, false, '2027-01-04 13:08:50.351+00'),
	(7, 2, 'queue', 'main', 'SYSTEM.DEAD.LETTER', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 5, 2, false, '2027-01-04 13:08:50.351+00'),
	(8, 2, 'queue', 'main', 'SYSTEM.JOURNAL', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 5, 3, false, '2027-01-04 13:08:50.351+00'),
	(9, 2, 'queue', 'main', 'SYSTEM.DEFAULT.INITIATION.QUEUE', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 5, 4, false, '2027-01-04 13:08:50.351+00'),
	(10, 2, 'queue', 'main', 'SYSTEM.CHANNEL.INITQ', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 5, 5, false, '2027-01-04 13:08:50.351+00'),
	(11, 1, 'queue', 'main', 'orders', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 7, 7, false, '2027-01-04 13:08:50.566+00'),
	(12, 1, 'queue', 'main', 'audit', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 8, 8, false, '2027-01-04 13:08:50.627+00'),
	(13, 1, 'queue', 'main', 'payments', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 9, 9, false, '2027-01-04 13:08:50.65+00'),
	(14, 1, 'queue', 'main', 'receipts', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 10, 10, false, '2027-01-04 13:08:50.669+00'),
	(15, 1, 'queue', 'main', 'refunds', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 11, 11, false, '2027-01-04 13:08:50.697+00'),
	(16, 1, 'queue', 'main', 'inbox', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 12, 12, false, '2027-01-04 13:08:50.714+00'),
	(17, 1, 'queue', 'main', 'expiring', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 13, 13, false, '2027-01-04 13:08:50.734+00'),
	(18, 1, 'queue', 'main', 'letters', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 14, 14, false, '2027-01-04 13:08:50.755+00'),
	(19, 1, 'queue', 'main', 'init', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 15, 15, false, '2027-01-04 13:08:50.777+00'),
	(20, 1, 'queue', 'main', 'starts', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 16, 16, false, '2027-01-04 13:08:50.797+00'),
	(61, 1, 'rule', '', 'watched', '{"description":"","conditions":[],"action":{"type":"webhook","endpoint":"watched"},"stop":false}', NULL, 1, 57, 57, false, '2027-01-04 13:08:52+00'),
	(21, 1, 'queue', 'main', 'keyed', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 17, 17, false, '2027-01-04 13:08:50.812+00'),
	(28, 1, 'endpoint', '', 'ship', '{"url":"http://receiver.invalid/ship","description":"","headers":{},"auth":{"type":"none"},"timeoutSeconds":30,"retry":{"delaysSeconds":[600,600]},"rateLimit":null,"concurrencyLimit":null,"paused":false,"listen":false}', '/uwaeDp2w1KkstUZY4Bkexl1uJYywePYuwKn4CoHqwQ6sc9soCrruBt3IAAPRVsfqdsSTBAnU7KXB2DKaOqCjdm5oFjfDyTz0PCMzS/j4oo0kE53HPleLhN8gQ7TkTuj/fyL0TiX57F4', 1, 24, 24, false, '2027-01-04 13:08:50.942+00'),
	(39, 1, 'queue', 'main', 'parked', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 35, 35, false, '2027-01-04 13:08:51.389+00'),
	(44, 1, 'endpoint', '', 'grouped', '{"url":"http://receiver.invalid/grouped","description":"","headers":{},"auth":{"type":"none"},"timeoutSeconds":30,"retry":{"delaysSeconds":[600,600]},"rateLimit":null,"concurrencyLimit":null,"paused":false,"listen":false}', 'QzDkDIMh7Jgg0i+9znpH5PW5t34l9wJ7vXKyt8mS2NOEREMehBwFc0jUs0rmPhon0COEi6Sg833QgCXEbU3z96UKjkHfTQV7AbnPU/2f5o5ZgGkICj5uGZxOgD74KTJiytuMp4SM+0Vr', 1, 40, 40, false, '2027-01-04 13:08:51.504+00'),
	(54, 1, 'trigger', 'main', 'delayed', '{"description":"","queue":"delayed","enabled":true,"processing":"retrieve","serialized":false,"unmatched":"keep","rules":["delayed"]}', NULL, 1, 50, 50, false, '2027-01-04 13:08:51.822+00'),
	(22, 1, 'endpoint', '', 'bill', '{"url":"http://receiver.invalid/bill","description":"","headers":{},"auth":{"type":"none"},"timeoutSeconds":30,"retry":{"delaysSeconds":[600,600]},"rateLimit":null,"concurrencyLimit":null,"paused":false,"listen":false}', 'v7nVBlPNlQQOaP6y5pJd6uiwkmTVBzNstKcDdzqLuAi7K6jFoGJarrQSpHdS60I1kJ5WVeOAO3wABd4Ybj2bO+vcgCxq1dn1XPppUhPsETQt6drr2GtrlvNQVKNehaSo+z77e6ZS0a+V', 1, 18, 18, false, '2027-01-04 13:08:50.83+00'),
	(23, 1, 'rule', '', 'bill', '{"description":"","conditions":[],"action":{"type":"webhook","endpoint":"bill"},"stop":false}', NULL, 1, 19, 19, false, '2027-01-04 13:08:50.864+00'),
	(24, 1, 'endpoint', '', 'mail', '{"url":"http://receiver.invalid/mail","description":"","headers":{},"auth":{"type":"none"},"timeoutSeconds":30,"retry":{"delaysSeconds":[600,600]},"rateLimit":null,"concurrencyLimit":null,"paused":false,"listen":false}', 'frANOc0T/+qThN99aPnpnltXDsxf63AEE+iZXDkX6Dd5WHIqQ19VYqGh2UuDb/M6GVcuP+HphKmuY8wnZC2iVyyf6IJ4XmG3Mbx9Rj1uVewYO6WapeVao8vr4wRYT198bk4QrXPJP60O', 1, 20, 20, false, '2027-01-04 13:08:50.882+00'),
	(25, 1, 'rule', '', 'mail', '{"description":"","conditions":[],"action":{"type":"webhook","endpoint":"mail"},"stop":false}', NULL, 1, 21, 21, false, '2027-01-04 13:08:50.899+00'),
	(26, 1, 'endpoint', '', 'reserve', '{"url":"http://receiver.invalid/reserve","description":"","headers":{},"auth":{"type":"none"},"timeoutSeconds":30,"retry":{"delaysSeconds":[600,600]},"rateLimit":null,"concurrencyLimit":null,"paused":false,"listen":false}', 'HGkhGi+DkIx9rVrom64Pw+VpPRy/Qls8nTTShM619JnDK9/JcVGsCHemm8OFvqTX9rFXFl+hRHuOZ/TNdwXJZ5G7K2phmCovkHZmsy5w5/mEZWXq6CsyPenhdc0ZxMeTs/W0hgglS+ko', 1, 22, 22, false, '2027-01-04 13:08:50.916+00'),
	(27, 1, 'rule', '', 'reserve', '{"description":"","conditions":[],"action":{"type":"webhook","endpoint":"reserve"},"stop":false}', NULL, 1, 23, 23, false, '2027-01-04 13:08:50.93+00'),
	(29, 1, 'rule', '', 'ship', '{"description":"","conditions":[],"action":{"type":"webhook","endpoint":"ship"},"stop":false}', NULL, 1, 25, 25, false, '2027-01-04 13:08:50.955+00'),
	(30, 1, 'rule', '', 'audit', '{"description":"","conditions":[],"action":{"type":"forward","queues":["audit"]},"stop":false}', NULL, 1, 26, 26, false, '2027-01-04 13:08:50.975+00'),
	(31, 1, 'trigger', 'main', 'billing', '{"description":"","queue":"orders","enabled":true,"processing":"retrieve","serialized":false,"unmatched":"keep","rules":["bill","mail","audit"]}', NULL, 1, 27, 27, false, '2027-01-04 13:08:50.989+00'),
	(32, 1, 'trigger', 'main', 'stock', '{"description":"","queue":"orders","enabled":true,"processing":"retrieve","serialized":false,"unmatched":"keep","rules":["ship","reserve"]}', NULL, 1, 28, 28, false, '2027-01-04 13:08:51.01+00'),
	(33, 1, 'endpoint', '', 'charge', '{"url":"http://receiver.invalid/charge","description":"","headers":{},"auth":{"type":"none"},"timeoutSeconds":30,"retry":{"delaysSeconds":[600,600]},"rateLimit":null,"concurrencyLimit":null,"paused":false,"listen":false}', 'cmxbRXB2dFDip0jvC9D+mB1+X5J4SX3F0TTnFtmkUHBKH9mJIRxAqIpyMC14fFlWrPgmsJUu7LyRNhI8Dm1F1RVLa1/gs7rFaNtQ6U3jWSXmBnZ/R4Cxyx2GiENqfZ1VVZLpGAyAXh45', 1, 29, 29, false, '2027-01-04 13:08:51.175+00'),
	(34, 1, 'rule', '', 'charge', '{"description":"","conditions":[],"action":{"type":"webhook","endpoint":"charge"},"stop":false}', NULL, 1, 30, 30, false, '2027-01-04 13:08:51.233+00'),
	(35, 1, 'endpoint', '', 'notify', '{"url":"http://receiver.invalid/notify","description":"","headers":{},"auth":{"type":"none"},"timeoutSeconds":30,"retry":{"delaysSeconds":[600,600]},"rateLimit":null,"concurrencyLimit":null,"paused":false,"listen":false}', 'IOYJyTKZeo4cbeSyo5Bw5a9id1mACL2pS3Y5PuapHUvEq0hnZyYquIj0oSUkjv7Jbs9JqmtyBdYqcOPcUOExJW4Pw1UDmQBEgc/bSEIYjcdIeiPgLTrl17VNANZs4kvWoLbR665x4cTc', 1, 31, 31, false, '2027-01-04 13:08:51.261+00'),
	(36, 1, 'rule', '', 'notify', '{"description":"","conditions":[],"action":{"type":"webhook","endpoint":"notify"},"stop":false}', NULL, 1, 32, 32, false, '2027-01-04 13:08:51.28+00'),
	(37, 1, 'rule', '', 'receipt', '{"description":"","conditions":[],"action":{"type":"forward","queues":["receipts"]},"stop":false}', NULL, 1, 33, 33, false, '2027-01-04 13:08:51.295+00'),
	(38, 1, 'trigger', 'main', 'payments', '{"description":"","queue":"payments","enabled":true,"processing":"transactional","serialized":false,"unmatched":"keep","rules":["receipt","charge","notify"]}', NULL, 1, 34, 34, false, '2027-01-04 13:08:51.311+00'),
	(40, 1, 'endpoint', '', 'parked', '{"url":"http://receiver.invalid/parked","description":"","headers":{},"auth":{"type":"none"},"timeoutSeconds":30,"retry":{"delaysSeconds":[5,30,120,600,1800,3600,7200,14400,28800,43200,43200,57600,64800]},"rateLimit":null,"concurrencyLimit":null,"paused":true,"listen":false}', 'ZhNO7vLfNpCq7hXv8ExE/scNDCXMQRaGFLrYsHkNEbLEs/p0XaWelZ96eDxXKjDp7LGLDa80857EU3xCS1EHJvxiS9+9teAJmgajlXQzEL/ORqmQIvgUcM+4tbPF0kTYPY717pG7Zo0c', 1, 36, 36, false, '2027-01-04 13:08:51.402+00'),
	(41, 1, 'rule', '', 'parked', '{"description":"","conditions":[],"action":{"type":"webhook","endpoint":"parked"},"stop":false}', NULL, 1, 37, 37, false, '2027-01-04 13:08:51.416+00'),
	(42, 1, 'trigger', 'main', 'parked', '{"description":"","queue":"parked","enabled":true,"processing":"retrieve","serialized":false,"unmatched":"keep","rules":["parked"]}', NULL, 1, 38, 38, false, '2027-01-04 13:08:51.429+00'),
	(43, 1, 'queue', 'main', 'grouped', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 39, 39, false, '2027-01-04 13:08:51.49+00'),
	(45, 1, 'rule', '', 'grouped', '{"description":"","conditions":[],"action":{"type":"webhook","endpoint":"grouped"},"stop":false}', NULL, 1, 41, 41, false, '2027-01-04 13:08:51.519+00'),
	(46, 1, 'trigger', 'main', 'grouped', '{"description":"","queue":"grouped","enabled":true,"processing":"retrieve","serialized":false,"unmatched":"keep","rules":["grouped"]}', NULL, 1, 42, 42, false, '2027-01-04 13:08:51.533+00'),
	(47, 1, 'queue', 'main', 'serial', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 43, 43, false, '2027-01-04 13:08:51.599+00'),
	(48, 1, 'endpoint', '', 'serial', '{"url":"http://receiver.invalid/serial","description":"","headers":{},"auth":{"type":"none"},"timeoutSeconds":30,"retry":{"delaysSeconds":[600,600]},"rateLimit":null,"concurrencyLimit":null,"paused":false,"listen":false}', 'Fd+0Vnc1XMmqH1bPniIczdVH0SacucBRSa0ox5ZvOi1x/l/wPAIaAIPP046EW0WFiHqMpDVxXsabtII7aJ22YL0frElc6yX8e80Zi7/iNYaMd/HzWO52PRhMOdLDDTAyLio4Pjp49F4E', 1, 44, 44, false, '2027-01-04 13:08:51.615+00'),
	(49, 1, 'rule', '', 'serial', '{"description":"","conditions":[],"action":{"type":"webhook","endpoint":"serial"},"stop":false}', NULL, 1, 45, 45, false, '2027-01-04 13:08:51.632+00'),
	(50, 1, 'trigger', 'main', 'serial', '{"description":"","queue":"serial","enabled":true,"processing":"retrieve","serialized":true,"unmatched":"keep","rules":["serial"]}', NULL, 1, 46, 46, false, '2027-01-04 13:08:51.645+00'),
	(51, 1, 'queue', 'main', 'delayed', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 47, 47, false, '2027-01-04 13:08:51.771+00'),
	(53, 1, 'rule', '', 'delayed', '{"description":"","conditions":[],"action":{"type":"webhook","endpoint":"delayed"},"stop":false}', NULL, 1, 49, 49, false, '2027-01-04 13:08:51.808+00'),
	(52, 1, 'endpoint', '', 'delayed', '{"url":"http://receiver.invalid/delayed","description":"","headers":{},"auth":{"type":"none"},"timeoutSeconds":30,"retry":{"delaysSeconds":[5,30,120,600,1800,3600,7200,14400,28800,43200,43200,57600,64800]},"rateLimit":null,"concurrencyLimit":null,"paused":false,"listen":false}', 'eAruv4mPTOw88IKdWrMbW6rteteCXMNv/+kwEu3VYeYmxqRaMj5o0lffDEgcxDDWsHfuwsLMHcGbA5r3ilndXvpSX4BAWVV80/R9KlFo8C+URxNVp6+8DvNZ/7tW0p4ol/U982aV26UE', 1, 48, 48, false, '2027-01-04 13:08:51.79+00'),
	(66, 1, 'queue', 'main', 'jobs', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":{"enabled":true,"type":"first","depth":1,"minPriority":0,"data":"","process":"worker","initiationQueue":"starts","rearm":"auto","maxWaitSeconds":null},"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 62, 62, false, '2027-01-04 13:08:52.244+00'),
	(67, 1, 'queue', 'main', 'rows', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":{"enabled":true,"type":"depth","depth":2,"minPriority":0,"data":"","process":"worker","initiationQueue":"starts","rearm":"manual","maxWaitSeconds":null},"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 63, 63, false, '2027-01-04 13:08:52.256+00'),
	(55, 1, 'queue', 'main', 'sorted', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 51, 51, false, '2027-01-04 13:08:51.856+00'),
	(59, 1, 'queue', 'main', 'watched', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 55, 55, false, '2027-01-04 13:08:51.973+00'),
	(60, 1, 'endpoint', '', 'watched', '{"url":"http://receiver.invalid/watched","description":"","headers":{},"auth":{"type":"none"},"timeoutSeconds":30,"retry":{"delaysSeconds":[600,600]},"rateLimit":null,"concurrencyLimit":null,"paused":false,"listen":false}', '1VeWInl5IDgiTQAiJC9s1nOp2qXyGyD2mD8INFk1qRYBR8hY0P5bufD/Ug6RUVqxAaiVGNXGd+VCdv+SM2Dk3AS/DE8t1JFKNfoNnFZUGohZwwh1wTaMkjFDQDB1CyhTUIvH/SKSInMu', 1, 56, 56, false, '2027-01-04 13:08:51.985+00'),
	(56, 1, 'endpoint', '', 'sorted', '{"url":"http://receiver.invalid/sorted","description":"","headers":{},"auth":{"type":"none"},"timeoutSeconds":30,"retry":{"delaysSeconds":[5,30,120,600,1800,3600,7200,14400,28800,43200,43200,57600,64800]},"rateLimit":null,"concurrencyLimit":null,"paused":false,"listen":false}', 'qN1e5ylA1E3QIi5bc4po++RO3QJvXHlBiENW/2F4W14hK5kMsKt+K5Gu3yvYAtunWhmdIJ5q8EbQx4ho3ThA6PSV1DRouwDVbLQ+Zzsrt/nBMiXq1yE4w6cBHmpNAWoMoiRyFMLhhUX2', 1, 52, 52, false, '2027-01-04 13:08:51.87+00'),
	(57, 1, 'rule', '', 'sorted', '{"description":"","conditions":["label == \"wanted\""],"action":{"type":"webhook","endpoint":"sorted"},"stop":false}', NULL, 1, 53, 53, false, '2027-01-04 13:08:51.885+00'),
	(58, 1, 'trigger', 'main', 'sorted', '{"description":"","queue":"sorted","enabled":true,"processing":"retrieve","serialized":false,"unmatched":"keep","rules":["sorted"]}', NULL, 1, 54, 54, false, '2027-01-04 13:08:51.907+00'),
	(62, 1, 'trigger', 'main', 'watched', '{"description":"","queue":"watched","enabled":true,"processing":"peek","serialized":false,"unmatched":"keep","rules":["watched"]}', NULL, 1, 58, 58, false, '2027-01-04 13:08:52.013+00'),
	(63, 1, 'rule', '', 'print', '{"description":"","conditions":[],"action":{"type":"command","initiationQueue":"init","program":"cat","args":[],"timeoutSeconds":300,"retry":{"delaysSeconds":[600,600]}},"stop":false}', NULL, 1, 59, 59, false, '2027-01-04 13:08:52.112+00'),
	(64, 1, 'trigger', 'main', 'letters', '{"description":"","queue":"letters","enabled":true,"processing":"retrieve","serialized":false,"unmatched":"keep","rules":["print"]}', NULL, 1, 60, 60, false, '2027-01-04 13:08:52.124+00'),
	(65, 1, 'process', 'main', 'worker', '{"description":"","endpoint":null,"program":"worker","args":[],"mqtmc2":false,"timeoutSeconds":null,"userData":"","environmentData":""}', NULL, 1, 61, 61, false, '2027-01-04 13:08:52.233+00'),
	(68, 1, 'endpoint', '', 'start', '{"url":"http://receiver.invalid/start","description":"","headers":{},"auth":{"type":"none"},"timeoutSeconds":30,"retry":{"delaysSeconds":[600,600]},"rateLimit":null,"concurrencyLimit":null,"paused":false,"listen":false}', 'ECkUr7po0Cyxl8zdzi7sxecdpvGKvFHHm40Bj0/Pd+RY0qXknTic8bjXzSRINoOg+ALt9pvzSztQYtmhXeKvcu3tCC5MnDmhXpq4yct+hB30MI/Gxw6eFBoF5fP97WXrEnplqFp0FaSb', 1, 64, 64, false, '2027-01-04 13:08:53.306+00'),
	(69, 1, 'process', 'main', 'hook', '{"description":"","endpoint":"start","program":null,"args":[],"mqtmc2":false,"timeoutSeconds":null,"userData":"","environmentData":""}', NULL, 1, 65, 65, false, '2027-01-04 13:08:53.319+00'),
	(70, 1, 'queue', 'main', 'tasks', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":{"enabled":true,"type":"every","depth":1,"minPriority":0,"data":"","process":"hook","initiationQueue":null,"rearm":"auto","maxWaitSeconds":null},"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 66, 66, false, '2027-01-04 13:08:53.33+00'),
	(71, 1, 'endpoint', '', 'credit', '{"url":"http://receiver.invalid/credit","description":"","headers":{},"auth":{"type":"none"},"timeoutSeconds":30,"retry":{"delaysSeconds":[]},"rateLimit":null,"concurrencyLimit":null,"paused":false,"listen":false}', 'v1UTlC0n058kmY6z7Ta0nS1XYhemJ79Fi0eL471o9bnYFlnnWIKpnzRHY/xCB11eaCyVTM5eGHReSNEXoE2ZYF7EkjS1fBoXegbkSBqQGCjRt8KcaU1XOJUEXWqqgoGNa0E9XY2hYGrr', 1, 67, 67, false, '2027-01-04 13:08:53.382+00'),
	(72, 1, 'rule', '', 'credit', '{"description":"","conditions":[],"action":{"type":"webhook","endpoint":"credit"},"stop":false}', NULL, 1, 68, 68, false, '2027-01-04 13:08:53.398+00'),
	(73, 1, 'endpoint', '', 'refund', '{"url":"http://receiver.invalid/refund","description":"","headers":{},"auth":{"type":"none"},"timeoutSeconds":30,"retry":{"delaysSeconds":[]},"rateLimit":null,"concurrencyLimit":null,"paused":false,"listen":false}', '2TpgYo9FDIMtHtVsfuJIYmOp+5Ri+tv/i2HDCKI0FuJQbGHlJf4S/ZLnQC5xoCEFARTFoQYlLLwdZgAF/eQRsDTsYqY5AXd1PX0JlMFkV3FvOUEgC3OdLqGaFIbFNRKFbUOKc2Ppp3T4', 1, 69, 69, false, '2027-01-04 13:08:53.411+00'),
	(74, 1, 'rule', '', 'refund', '{"description":"","conditions":[],"action":{"type":"webhook","endpoint":"refund"},"stop":false}', NULL, 1, 70, 70, false, '2027-01-04 13:08:53.424+00'),
	(75, 1, 'trigger', 'main', 'refunds', '{"description":"","queue":"refunds","enabled":true,"processing":"retrieve","serialized":false,"unmatched":"keep","rules":["credit","refund"]}', NULL, 1, 71, 71, false, '2027-01-04 13:08:53.436+00'),
	(76, 2, 'manager', '', 'DEPOT', '{"description":"","tracking":true,"reportQueue":null,"deadLetterQueue":"SYSTEM.DEAD.LETTER","defaultTransmissionQueue":null,"triggerInterval":60}', NULL, 1, 11, 7, false, '2027-01-04 13:08:53.5+00'),
	(77, 2, 'queue', 'DEPOT', 'SYSTEM.DEAD.LETTER', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 11, 8, false, '2027-01-04 13:08:53.5+00'),
	(78, 2, 'queue', 'DEPOT', 'SYSTEM.JOURNAL', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 11, 9, false, '2027-01-04 13:08:53.5+00'),
	(79, 2, 'queue', 'DEPOT', 'SYSTEM.DEFAULT.INITIATION.QUEUE', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 11, 10, false, '2027-01-04 13:08:53.5+00'),
	(80, 2, 'queue', 'DEPOT', 'SYSTEM.CHANNEL.INITQ', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 11, 11, false, '2027-01-04 13:08:53.5+00'),
	(81, 2, 'queue', 'DEPOT', 'in', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 12, 12, false, '2027-01-04 13:08:53.516+00'),
	(82, 1, 'queue', 'main', 'DEPOT', '{"type":"transmission","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":10,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":{"enabled":true,"type":"first","depth":1,"minPriority":0,"data":"","process":null,"initiationQueue":null,"rearm":"auto","maxWaitSeconds":null},"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 72, 72, false, '2027-01-04 13:08:53.53+00'),
	(84, 2, 'channel', 'DEPOT', 'main.DEPOT', '{"type":"receiver","description":"","transmissionQueue":null,"connectionName":"","batchSize":1000,"disconnectInterval":6000,"shortRetries":10,"shortRetryInterval":5,"longRetries":999999999,"longRetryInterval":60,"fullQueueWait":60}', 'hayDPOP5lHMNIO4HZro+0d16iuzSatAy42LyeF//EbtiRL3MKlPm7a94+EGveMhEJaTrRd7xUAwe+lfygJA3GTAhV5uJ1/kjPI3jp5JNTTLl3DFJQUWsEJXCplS8CA7XvVqAvPgADPuIwhDKLGC4O+YCsbHZ9SU5l7CLLDis6D1LArP9UFlfP5MYPy7krw1CPOmCI/Jkegh3sY3Pmpyq8/ESBDBs6PH9OHw8QN9Inptl/ealBMzEcJeupNxS1bISWGc=', 2, 14, 13, false, '2027-01-04 13:08:53.581+00'),
	(83, 1, 'channel', 'main', 'main.DEPOT', '{"type":"sender","description":"","transmissionQueue":"DEPOT","connectionName":"","batchSize":1000,"disconnectInterval":6000,"shortRetries":10,"shortRetryInterval":600,"longRetries":999999999,"longRetryInterval":60,"fullQueueWait":60}', 'ZYhgovFEBWA/GslKjlUMK1z76fULFSkouZtiOiktyAsr5aKbbNA/h/5BqR6N6pHiHraGHVjgdZDsapZrF1EPhTBkkuLclSgprRrnEM8fVqsc4rsWaTsmduXn2t+qJ7MSsNMbj+TIVkjSvcRhUT8wJqe3he8SldlCzztzUixAXV4=', 2, 74, 73, false, '2027-01-04 13:08:53.597+00'),
	(87, 1, 'queue', 'main', 'bulk', '{"type":"local","description":"","putEnabled":true,"receiveEnabled":true,"defaultPriority":3,"order":"priority","maxDepth":5000000,"backoutThreshold":1,"backoutQueue":null,"journal":false,"retentionSeconds":604800,"triggering":null,"target":null,"remoteQueue":null,"remoteManager":null,"transmissionQueue":null}', NULL, 1, 75, 75, false, '2027-01-04 13:08:53.74+00');
INSERT INTO delivery VALUES
	(1, 11, 1, 0, '01a2e0d1-1ed3-0000-86f1-c79d2eb497cd', 1, 3, 6, 1799068131028, NULL, NULL, 1799068735570, NULL, '{"actions":[{"trigger":31,"rule":23,"version":1,"status":"done","copies":0,"attempts":1,"failures":0},{"trigger":31,"rule":25,"version":1,"status":"pending","copies":0,"attempts":1,"failures":1,"retryAt":1799068788215},{"trigger":31,"rule":30,"version":1,"status":"done","copies":1,"attempts":0,"failures":0},{"trigger":32,"rule":29,"version":1,"status":"pending","copies":0,"attempts":1,"failures":1,"retryAt":1799068735570},{"trigger":32,"rule":27,"version":1,"status":"done","copies":0,"attempts":1,"failures":0}],"passes":1,"offered":1200520724,"notBefore":1799068735570}'),
	(1, 11, 2, 0, '01a2e0d1-1ee0-0000-bebe-a0fe984310c5', 1, 3, 6, 1799068131041, NULL, NULL, 1799068777318, NULL, '{"actions":[{"trigger":31,"rule":23,"version":1,"status":"done","copies":0,"attempts":1,"failures":0},{"trigger":31,"rule":25,"version":1,"status":"pending","copies":0,"attempts":1,"failures":1,"retryAt":1799068777318},{"trigger":31,"rule":30,"version":1,"status":"done","copies":1,"attempts":0,"failures":0},{"trigger":32,"rule":29,"version":1,"status":"pending","copies":0,"attempts":1,"failures":1,"retryAt":1799068787064},{"trigger":32,"rule":27,"version":1,"status":"done","copies":0,"attempts":1,"failures":0}],"passes":1,"offered":1200520724,"notBefore":1799068777318}'),
	(1, 12, 1, 1, '01a2e0d1-1ed3-0000-86f1-c79d2eb497cd', 0, 3, 6, 1799068131121, 1688849860263937, NULL, NULL, NULL, '{"hops":1,"budget":999}'),
	(1, 12, 2, 1, '01a2e0d1-1ee0-0000-bebe-a0fe984310c5', 0, 3, 6, 1799068131121, 1688849860263938, NULL, NULL, NULL, '{"hops":1,"budget":999}'),
	(1, 13, 2, 0, '01a2e0d1-2007-0000-5b73-be8995fc8b58', 0, 3, 8, 1799068131337, 1688849860263938, NULL, NULL, NULL, NULL),
	(1, 13, 1, 0, '01a2e0d1-1ffd-0000-388f-9fa3dd6a855b', 1, 3, 8, 1799068131327, NULL, NULL, 1799068755916, NULL, '{"actions":[{"trigger":38,"rule":37,"version":1,"status":"rolledBack","copies":1,"attempts":0,"failures":0,"retryAt":1799068755916},{"trigger":38,"rule":34,"version":1,"status":"rolledBack","copies":0,"attempts":1,"failures":0,"retryAt":1799068755916},{"trigger":38,"rule":36,"version":1,"status":"rolledBack","copies":0,"attempts":1,"failures":1,"retryAt":1799068755916}],"passes":1,"offered":4024174275,"notBefore":1799068755916,"backoutCount":1}'),
	(1, 39, 2, 0, '01a2e0d1-2077-0000-0af0-d3c2b7451ced', 5, 3, 2, 1799068131453, NULL, 'p', NULL, NULL, NULL),
	(1, 39, 3, 0, '01a2e0d1-2082-0000-e87b-71f6afc3d704', 5, 3, 2, 1799068131460, NULL, 'p', NULL, NULL, NULL),
	(1, 39, 1, 0, '01a2e0d1-2071-0000-2f7c-ebdc2b392268', 3, 3, 2, 1799068131441, NULL, 'p', NULL, 40, '{"actions":[{"trigger":42,"rule":41,"version":1,"status":"pending","copies":0,"attempts":0,"failures":0,"waiting":"paused"}],"passes":1,"offered":110128379}'),
	(1, 39, 4, 0, '01a2e0d1-208a-0000-157f-f8ee1e03950b', 3, 3, 12, 1799068131467, NULL, NULL, NULL, 40, '{"actions":[{"trigger":42,"rule":41,"version":1,"status":"pending","copies":0,"attempts":0,"failures":0,"waiting":"paused"}],"passes":1,"offered":110128379}'),
	(1, 39, 5, 0, '01a2e0d1-2090-0000-13ca-4df912e75bb1', 3, 3, 15, 1799068131472, NULL, NULL, 1799068731472, 40, '{"expiresAt":1799068731472,"actions":[{"trigger":42,"rule":41,"version":1,"status":"pending","copies":0,"attempts":0,"failures":0,"waiting":"paused"}],"passes":1,"offered":110128379}'),
	(1, 43, 3, 0, '01a2e0d1-20e7-0000-0a6a-488559d3ff55', 5, 2, 2, 1799068131564, NULL, 'a', NULL, NULL, NULL),
	(1, 43, 4, 0, '01a2e0d1-20f3-0000-527f-2409d128f4a9', 5, 3, 2, 1799068131573, NULL, 'a', NULL, NULL, NULL),
	(1, 43, 1, 0, '01a2e0d1-20d9-0000-053a-427675d25c2d', 1, 0, 2, 1799068131547, NULL, 'a', 1799068781028, NULL, '{"actions":[{"trigger":46,"rule":45,"version":1,"status":"pending","copies":0,"attempts":1,"failures":1,"retryAt":1799068781028}],"passes":1,"offered":2245249757,"notBefore":1799068781028}'),
	(1, 47, 1, 0, '01a2e0d1-2151-0000-a190-73eee1eadcae', 1, 3, 2, 1799068131671, NULL, NULL, 1799068766519, NULL, '{"actions":[{"trigger":50,"rule":49,"version":1,"status":"pending","copies":0,"attempts":1,"failures":1,"retryAt":1799068766519}],"passes":1,"offered":1574776445,"notBefore":1799068766519}'),
	(1, 47, 2, 0, '01a2e0d1-2182-0000-1c9e-f22f47da8feb', 0, 3, 2, 1799068131714, 1688849860263938, NULL, NULL, NULL, NULL),
	(1, 47, 3, 0, '01a2e0d1-2186-0000-d626-aaf58a68fbd7', 0, 9, 9, 1799068131718, 3, NULL, NULL, NULL, NULL),
	(1, 16, 1, 1, '01a2e0d1-218b-0000-0e03-1838c9da54a9', 2, 3, 6, 1799068131723, NULL, 'l', 1799068731738, NULL, '{"lease":1,"leasedUntil":1799068731738}'),
	(1, 16, 2, 1, '01a2e0d1-218f-0000-8216-cc39960666e1', 2, 3, 9, 1799068131728, NULL, NULL, 1799068731738, NULL, '{"lease":1,"leasedUntil":1799068731738}'),
	(1, 16, 3, 1, '01a2e0d1-2194-0000-8d3f-c1b7650c934a', 1, 3, 8, 1799068131732, NULL, NULL, 1799068731747, NULL, '{"lease":1,"backoutCount":1,"notBefore":1799068731747}'),
	(1, 16, 4, 1, '01a2e0d1-21a8-0000-21d6-24821d336452', 5, 3, 16, 1799068131753, NULL, 'l', NULL, NULL, NULL),
	(1, 16, 5, 1, '01a2e0d1-21ae-0000-6721-34e53654eb15', 0, 3, 5, 1799068131758, 1688849860263941, NULL, NULL, NULL, NULL),
	(1, 16, 6, 1, '01a2e0d1-21b2-0000-eba1-994e4823fa5f', 0, 9, 16, 1799068131762, 6, NULL, NULL, NULL, NULL),
	(1, 51, 1, 0, '01a2e0d1-21fa-0000-c8b6-424d7c720862', 1, 3, 7, 1799068131835, NULL, NULL, 1799068731835, NULL, '{"notBefore":1799068731835}'),
	(1, 17, 1, 1, '01a2e0d1-21ff-0000-3272-b97875039426', 0, 3, 7, 1799068131840, 1688849860263937, NULL, 1799068731840, NULL, '{"expiresAt":1799068731840}'),
	(1, 17, 2, 1, '01a2e0d1-2205-0000-f070-2a880537ebb8', 0, 3, 5, 1799068131845, 1688849860263938, NULL, 1799154531845, NULL, '{"expiresAt":1799154531845}'),
	(1, 55, 1, 1, '01a2e0d1-224e-0000-3b07-8dffd6e08b9e', 0, 3, 18, 1799068131918, 1688849860263937, NULL, NULL, NULL, '{"offered":1008369575,"unmatched":true}'),
	(1, 55, 2, 1, '01a2e0d1-2255-0000-2d35-f797ecca957d', 0, 3, 23, 1799068131925, 1688849860263938, NULL, NULL, NULL, '{"offered":1008369575,"unmatched":true}'),
	(1, 59, 1, 0, '01a2e0d1-22b9-0000-0807-6ecc29e68dd9', 1, 3, 16, 1799068132026, NULL, NULL, 1799068784872, NULL, '{"shadow":true,"actions":[{"trigger":62,"rule":61,"version":1,"status":"pending","copies":0,"attempts":1,"failures":1,"retryAt":1799068784872}],"passes":1,"offered":2188348662,"notBefore":1799068784872}'),
	(1, 59, 3, 1, '01a2e0d1-22f9-0000-994b-1c4143f68d7e', 0, 3, 16, 1799068132090, 1688849860263939, NULL, NULL, NULL, '{"offered":2188348662}'),
	(1, 59, 2, 1, '01a2e0d1-22f4-0000-8b5d-4a52323dd964', 0, 3, 6, 1799068132084, 1688849860263938, NULL, NULL, NULL, '{"offered":2188348662,"actions":[{"trigger":62,"rule":61,"version":1,"status":"done","copies":0,"attempts":1,"failures":0}]}'),
	(1, 59, 3, 0, '01a2e0d1-22f9-0000-994b-1c4143f68d7e', 1, 3, 16, 1799068132090, NULL, NULL, 1799068768865, NULL, '{"shadow":true,"actions":[{"trigger":62,"rule":61,"version":1,"status":"pending","copies":0,"attempts":1,"failures":1,"retryAt":1799068768865}],"passes":1,"offered":2188348662,"notBefore":1799068768865}'),
	(1, 19, 3, 1, '01a2e0d1-235d-0000-262f-537e592c1f53', 0, 3, 7, 1799068132189, 1688849860263939, NULL, NULL, NULL, '{"hops":1,"budget":999}'),
	(1, 19, 4, 1, '01a2e0d1-2369-0000-d0a7-392a84af61f8', 0, 3, 7, 1799068132201, 1688849860263940, NULL, NULL, NULL, '{"hops":1,"budget":999}'),
	(1, 19, 1, 1, '01a2e0d1-2336-0000-0eea-bbfc98e3567b', 2, 3, 7, 1799068132150, NULL, NULL, 1799068732210, NULL, '{"hops":1,"budget":999,"lease":1,"leasedUntil":1799068732210}'),
	(1, 19, 2, 1, '01a2e0d1-2351-0000-bce6-3c85f0a14e6d', 1, 3, 10, 1799068132177, NULL, NULL, 1799068757871, NULL, '{"hops":1,"budget":999,"lease":1,"failedRuns":1,"notBefore":1799068757871}'),
	(1, 66, 1, 1, '01a2e0d1-2797-0000-7580-0bc4e10573c4', 0, 3, 4, 1799068133271, 1688849860263937, NULL, NULL, NULL, NULL),
	(1, 20, 1, 1, '01a2e0d1-2797-0001-b8a0-e28be414e1f3', 0, 3, 129, 1799068133271, 1688849860263937, NULL, NULL, NULL, '{"hops":1,"budget":62}'),
	(1, 66, 2, 1, '01a2e0d1-279e-0000-33e2-048c0285c703', 0, 3, 4, 1799068133279, 1688849860263938, NULL, NULL, NULL, NULL),
	(1, 67, 1, 1, '01a2e0d1-27a3-0000-1465-907c94bac07a', 0, 3, 4, 1799068133283, 1688849860263937, NULL, NULL, NULL, NULL),
	(1, 67, 2, 1, '01a2e0d1-27a7-0000-df02-cc46dcca2135', 0, 3, 4, 1799068133287, 1688849860263938, NULL, NULL, NULL, NULL),
	(2, 81, 1, 1, '01a2e0d1-2912-0000-92a1-f5fed88c4340', 0, 3, 7, 1799068133652, 1688849860263937, NULL, NULL, NULL, '{"hops":1}'),
	(1, 20, 2, 1, '01a2e0d1-27a7-0001-6282-edfffed6dc32', 0, 3, 129, 1799068133287, 1688849860263938, NULL, NULL, NULL, '{"hops":1,"budget":62}'),
	(1, 70, 1, 1, '01a2e0d1-27dc-0000-ec18-4b9ed962c7cc', 0, 3, 4, 1799068133341, 1688849860263937, NULL, NULL, NULL, NULL),
	(1, 4, 1, 0, '01a2e0d1-27dd-0000-b13d-d45e995575ce', 1, 3, 128, 1799068133341, NULL, NULL, 1799068770094, NULL, '{"hops":1,"budget":62,"actions":[{"trigger":69,"rule":68,"version":-1,"status":"pending","copies":0,"attempts":1,"failures":1,"retryAt":1799068770094}],"passes":1,"offered":0,"notBefore":1799068770094}'),
	(2, 81, 2, 1, '01a2e0d1-2946-0000-3f36-b5ad52fe60ad', 0, 3, 9, 1799068133702, 1688849860263938, NULL, NULL, NULL, '{"hops":1}'),
	(2, 81, 3, 1, '01a2e0d1-2946-0001-ee63-ca2f85ecbd36', 0, 3, 9, 1799068133702, 1688849860263939, NULL, NULL, NULL, '{"hops":1}'),
	(1, 82, 4, 1, '01a2e0d1-2964-0000-75ce-da0c465fe51c', 0, 3, 12, 1799068133733, 1688849860263940, NULL, NULL, NULL, '{"destination":{"name":"in","manager":"DEPOT"}}'),
	(1, 2, 4, 1, '01a2e0d1-2980-0000-570f-c6438f0d970c', 0, 3, 5, 1799068133796, 1688849860263940, NULL, NULL, NULL, '{"hops":1,"backoutCount":1,"deadLetter":{"reason":"backout","detail":"It was backed out 1 times.","queueId":87,"group":null,"firstSeq":3,"backoutCount":1}}'),
	(1, 2, 5, 1, '01a2e0d1-2984-0000-ee23-0d1551710732', 0, 3, 5, 1799068133796, 1688849860263941, NULL, NULL, NULL, '{"hops":1,"backoutCount":1,"deadLetter":{"reason":"backout","detail":"It was backed out 1 times.","queueId":87,"group":null,"firstSeq":4,"backoutCount":1}}'),
	(1, 2, 6, 1, '01a2e0d1-298a-0000-a445-8af5468b40df', 0, 3, 5, 1799068133796, 1688849860263942, NULL, NULL, NULL, '{"hops":1,"backoutCount":1,"deadLetter":{"reason":"backout","detail":"It was backed out 1 times.","queueId":87,"group":null,"firstSeq":5,"backoutCount":1}}'),
	(1, 2, 7, 1, '01a2e0d1-298e-0000-fc24-c50c9e58378c', 0, 3, 5, 1799068133796, 1688849860263943, NULL, NULL, NULL, '{"hops":1,"backoutCount":1,"deadLetter":{"reason":"backout","detail":"It was backed out 1 times.","queueId":87,"group":null,"firstSeq":6,"backoutCount":1}}'),
	(1, 2, 8, 1, '01a2e0d1-2993-0000-86e3-ad8d0ac6fefa', 0, 3, 5, 1799068133796, 1688849860263944, NULL, NULL, NULL, '{"hops":1,"backoutCount":1,"deadLetter":{"reason":"backout","detail":"It was backed out 1 times.","queueId":87,"group":null,"firstSeq":7,"backoutCount":1}}'),
	(1, 2, 9, 1, '01a2e0d1-2997-0000-efc2-1683b7c1b6a7', 0, 3, 5, 1799068133796, 1688849860263945, NULL, NULL, NULL, '{"hops":1,"backoutCount":1,"deadLetter":{"reason":"backout","detail":"It was backed out 1 times.","queueId":87,"group":null,"firstSeq":8,"backoutCount":1}}'),
	(1, 87, 9, 1, '01a2e0d1-2977-0000-73bc-bbe60fb6dcf4', 0, 3, 5, 1799068133833, 1688849860263945, NULL, NULL, NULL, '{"firstSeq":1}'),
	(1, 87, 10, 1, '01a2e0d1-297c-0000-8aac-4ceeff6127d3', 0, 3, 5, 1799068133837, 1688849860263946, NULL, NULL, NULL, '{"firstSeq":2}'),
	(1, 2, 1, 1, '01a2e0d1-2848-0000-64ee-0563d79fe600', 0, 3, 4, 1799068133464, 1688849860263937, NULL, NULL, NULL, '{"hops":0,"deadLetter":{"reason":"retriesExhausted","detail":"The endpoint \"refund\" failed: status 500.","queueId":15,"group":null,"actions":[{"trigger":75,"rule":72,"version":1,"status":"done","copies":0,"attempts":1,"failures":0},{"trigger":75,"rule":74,"version":1,"status":"failed","copies":0,"attempts":1,"failures":1,"failure":{"reason":"retriesExhausted","detail":"The endpoint \"refund\" failed: status 500."}}],"firstSeq":1}}'),
	(1, 21, 1, 1, '01a2e0d1-2870-0000-c16a-c6048a61d167', 0, 3, 5, 1799068133490, 1688849860263937, NULL, NULL, NULL, NULL),
	(1, 82, 2, 1, '01a2e0d1-293a-0000-6882-76fae2632669', 2, 3, 9, 1799068133691, NULL, NULL, NULL, NULL, '{"destination":{"name":"in","manager":"DEPOT"},"transfer":2}'),
	(1, 82, 3, 1, '01a2e0d1-293a-0001-9b77-bd5e98fcbbd7', 2, 3, 9, 1799068133691, NULL, NULL, NULL, NULL, '{"destination":{"name":"in","manager":"DEPOT"},"transfer":3}');
INSERT INTO endpoint_state VALUES
	(22, 1, NULL, '', 0, 0, 0, 0, 0, '[]', 18, 2, 0, 1799068131084, '[{"at": 1799068131084, "ms": 19, "url": "http://receiver.invalid/bill", "status": 200, "delivered": true, "messageId": "01a2e0d11ee00000bebea0fe984310c5"}, {"at": 1799068131067, "ms": 33, "url": "http://receiver.invalid/bill", "status": 200, "delivered": true, "messageId": "01a2e0d11ed3000086f1c79d2eb497cd"}]', '[]'),
	(24, 1, NULL, '', 0, 0, 0, 0, 0, '[]', 20, 0, 2, NULL, '[{"at": 1799068131104, "ms": 7, "url": "http://receiver.invalid/mail", "status": 500, "delivered": false, "messageId": "01a2e0d11ee00000bebea0fe984310c5"}, {"at": 1799068131101, "ms": 7, "url": "http://receiver.invalid/mail", "status": 500, "delivered": false, "messageId": "01a2e0d11ed3000086f1c79d2eb497cd"}]', '[{"at": 1799068131104, "ms": 7, "url": "http://receiver.invalid/mail", "status": 500, "delivered": false, "messageId": "01a2e0d11ee00000bebea0fe984310c5"}, {"at": 1799068131101, "ms": 7, "url": "http://receiver.invalid/mail", "status": 500, "delivered": false, "messageId": "01a2e0d11ed3000086f1c79d2eb497cd"}]'),
	(26, 1, NULL, '', 0, 0, 0, 0, 0, '[]', 22, 2, 0, 1799068131116, '[{"at": 1799068131116, "ms": 4, "url": "http://receiver.invalid/reserve", "status": 200, "delivered": true, "messageId": "01a2e0d11ee00000bebea0fe984310c5"}, {"at": 1799068131114, "ms": 5, "url": "http://receiver.invalid/reserve", "status": 200, "delivered": true, "messageId": "01a2e0d11ed3000086f1c79d2eb497cd"}]', '[]'),
	(28, 1, NULL, '', 0, 0, 0, 0, 0, '[]', 24, 0, 2, NULL, '[{"at": 1799068131111, "ms": 5, "url": "http://receiver.invalid/ship", "status": 500, "delivered": false, "messageId": "01a2e0d11ee00000bebea0fe984310c5"}, {"at": 1799068131109, "ms": 5, "url": "http://receiver.invalid/ship", "status": 500, "delivered": false, "messageId": "01a2e0d11ed3000086f1c79d2eb497cd"}]', '[{"at": 1799068131111, "ms": 5, "url": "http://receiver.invalid/ship", "status": 500, "delivered": false, "messageId": "01a2e0d11ee00000bebea0fe984310c5"}, {"at": 1799068131109, "ms": 5, "url": "http://receiver.invalid/ship", "status": 500, "delivered": false, "messageId": "01a2e0d11ed3000086f1c79d2eb497cd"}]'),
	(33, 1, NULL, '', 0, 0, 0, 0, 0, '[]', 29, 1, 0, 1799068131353, '[{"at": 1799068131353, "ms": 2, "url": "http://receiver.invalid/charge", "status": 200, "delivered": true, "messageId": "01a2e0d11ffd0000388f9fa3dd6a855b"}]', '[]'),
	(35, 1, NULL, '', 0, 0, 0, 0, 0, '[]', 31, 0, 1, NULL, '[{"at": 1799068131356, "ms": 1, "url": "http://receiver.invalid/notify", "status": 500, "delivered": false, "messageId": "01a2e0d11ffd0000388f9fa3dd6a855b"}]', '[{"at": 1799068131356, "ms": 1, "url": "http://receiver.invalid/notify", "status": 500, "delivered": false, "messageId": "01a2e0d11ffd0000388f9fa3dd6a855b"}]'),
	(44, 1, NULL, '', 0, 0, 0, 0, 0, '[]', 40, 1, 1, 1799068131567, '[{"at": 1799068131567, "ms": 5, "url": "http://receiver.invalid/grouped", "status": 500, "delivered": false, "messageId": "01a2e0d120d90000053a427675d25c2d"}, {"at": 1799068131567, "ms": 5, "url": "http://receiver.invalid/grouped", "status": 200, "delivered": true, "messageId": "01a2e0d120e10000424a05911160331d"}]', '[{"at": 1799068131567, "ms": 5, "url": "http://receiver.invalid/grouped", "status": 500, "delivered": false, "messageId": "01a2e0d120d90000053a427675d25c2d"}]'),
	(48, 1, NULL, '', 0, 0, 0, 0, 0, '[]', 44, 0, 1, NULL, '[{"at": 1799068131688, "ms": 0, "url": "http://receiver.invalid/serial", "status": 500, "delivered": false, "messageId": "01a2e0d121510000a19073eee1eadcae"}]', '[{"at": 1799068131688, "ms": 0, "url": "http://receiver.invalid/serial", "status": 500, "delivered": false, "messageId": "01a2e0d121510000a19073eee1eadcae"}]'),
	(60, 1, NULL, '', 0, 0, 0, 0, 0, '[]', 56, 1, 2, 1799068132086, '[{"at": 1799068132092, "ms": 4, "url": "http://receiver.invalid/watched", "status": 500, "delivered": false, "messageId": "01a2e0d122f90000994b1c4143f68d7e"}, {"at": 1799068132086, "ms": 4, "url": "http://receiver.invalid/watched", "status": 200, "delivered": true, "messageId": "01a2e0d122f400008b5d4a52323dd964"}, {"at": 1799068132042, "ms": 1, "url": "http://receiver.invalid/watched", "status": 500, "delivered": false, "messageId": "01a2e0d122b9000008076ecc29e68dd9"}]', '[{"at": 1799068132092, "ms": 4, "url": "http://receiver.invalid/watched", "status": 500, "delivered": false, "messageId": "01a2e0d122f90000994b1c4143f68d7e"}, {"at": 1799068132042, "ms": 1, "url": "http://receiver.invalid/watched", "status": 500, "delivered": false, "messageId": "01a2e0d122b9000008076ecc29e68dd9"}]'),
	(68, 1, NULL, '', 0, 0, 0, 0, 0, '[]', 64, 0, 1, NULL, '[{"at": 1799068133356, "ms": 1, "url": "http://receiver.invalid/start", "status": 500, "delivered": false, "messageId": "01a2e0d127dd0000b13dd45e995575ce"}]', '[{"at": 1799068133356, "ms": 1, "url": "http://receiver.invalid/start", "status": 500, "delivered": false, "messageId": "01a2e0d127dd0000b13dd45e995575ce"}]'),
	(71, 1, NULL, '', 0, 0, 0, 0, 0, '[]', 67, 1, 0, 1799068133461, '[{"at": 1799068133461, "ms": 1, "url": "http://receiver.invalid/credit", "status": 200, "delivered": true, "messageId": "01a2e0d12848000064ee0563d79fe600"}]', '[]'),
	(73, 1, NULL, '', 0, 0, 0, 0, 0, '[]', 69, 0, 1, NULL, '[{"at": 1799068133462, "ms": 1, "url": "http://receiver.invalid/refund", "status": 500, "delivered": false, "messageId": "01a2e0d12848000064ee0563d79fe600"}]', '[{"at": 1799068133462, "ms": 1, "url": "http://receiver.invalid/refund", "status": 500, "delivered": false, "messageId": "01a2e0d12848000064ee0563d79fe600"}]');
INSERT INTO event VALUES
	(1, '01a2e0d1-1ed3-0000-86f1-c79d2eb497cd', 1, 11, 1799068131121, false, '[{"type":"evaluated","trigger":31,"at":1799068131064,"verdicts":[[23,1,-1],[25,1,-1],[30,1,-1]],"arrivedAt":1799068131028},{"type":"evaluated","trigger":32,"at":1799068131064,"verdicts":[[29,1,-1],[27,1,-1]],"arrivedAt":1799068131028},{"type":"attempt","trigger":31,"rule":23,"version":1,"endpoint":22,"number":1,"webhookId":"msg_01a2e0d11ed3000086f1c79d2eb497cd_31_23_1","delivered":true,"at":1799068131067,"ms":33,"url":"http://receiver.invalid/bill","status":200},{"type":"attempt","trigger":31,"rule":25,"version":1,"endpoint":24,"number":1,"webhookId":"msg_01a2e0d11ed3000086f1c79d2eb497cd_31_25_1","delivered":false,"retryAt":1799068788215,"at":1799068131101,"ms":7,"url":"http://receiver.invalid/mail","status":500,"responseHeaders":{"date":"Mon, 04 Jan 2027 13:08:51 GMT","connection":"keep-alive","keep-alive":"timeout=600","transfer-encoding":"chunked"}},{"type":"attempt","trigger":32,"rule":29,"version":1,"endpoint":28,"number":1,"webhookId":"msg_01a2e0d11ed3000086f1c79d2eb497cd_32_29_1","delivered":false,"retryAt":1799068735570,"at":1799068131109,"ms":5,"url":"http://receiver.invalid/ship","status":500,"responseHeaders":{"date":"Mon, 04 Jan 2027 13:08:51 GMT","connection":"keep-alive","keep-alive":"timeout=600","transfer-encoding":"chunked"}},{"type":"attempt","trigger":32,"rule":27,"version":1,"endpoint":26,"number":1,"webhookId":"msg_01a2e0d11ed3000086f1c79d2eb497cd_32_27_1","delivered":true,"at":1799068131114,"ms":5,"url":"http://receiver.invalid/reserve","status":200},{"type":"sent","as":"forward","trigger":31,"rule":30,"to":12}]'),
	(1, '01a2e0d1-1ed3-0000-86f1-c79d2eb497cd', 2, 12, 1799068131121, false, '[{"type":"arrived","cause":"forward","from":11}]'),
	(1, '01a2e0d1-1ee0-0000-bebe-a0fe984310c5', 3, 11, 1799068131121, false, '[{"type":"evaluated","trigger":31,"at":1799068131083,"verdicts":[[23,1,-1],[25,1,-1],[30,1,-1]],"arrivedAt":1799068131041},{"type":"evaluated","trigger":32,"at":1799068131083,"verdicts":[[29,1,-1],[27,1,-1]],"arrivedAt":1799068131041},{"type":"attempt","trigger":31,"rule":23,"version":1,"endpoint":22,"number":1,"webhookId":"msg_01a2e0d11ee00000bebea0fe984310c5_31_23_2","delivered":true,"at":1799068131084,"ms":19,"url":"http://receiver.invalid/bill","status":200},{"type":"attempt","trigger":31,"rule":25,"version":1,"endpoint":24,"number":1,"webhookId":"msg_01a2e0d11ee00000bebea0fe984310c5_31_25_2","delivered":false,"retryAt":1799068777318,"at":1799068131104,"ms":7,"url":"http://receiver.invalid/mail","status":500,"responseHeaders":{"date":"Mon, 04 Jan 2027 13:08:51 GMT","connection":"keep-alive","keep-alive":"timeout=600","transfer-encoding":"chunked"}},{"type":"attempt","trigger":32,"rule":29,"version":1,"endpoint":28,"number":1,"webhookId":"msg_01a2e0d11ee00000bebea0fe984310c5_32_29_2","delivered":false,"retryAt":1799068787064,"at":1799068131111,"ms":5,"url":"http://receiver.invalid/ship","status":500,"responseHeaders":{"date":"Mon, 04 Jan 2027 13:08:51 GMT","connection":"keep-alive","keep-alive":"timeout=600","transfer-encoding":"chunked"}},{"type":"attempt","trigger":32,"rule":27,"version":1,"endpoint":26,"number":1,"webhookId":"msg_01a2e0d11ee00000bebea0fe984310c5_32_27_2","delivered":true,"at":1799068131116,"ms":4,"url":"http://receiver.invalid/reserve","status":200},{"type":"sent","as":"forward","trigger":31,"rule":30,"to":12}]'),
	(1, '01a2e0d1-1ee0-0000-bebe-a0fe984310c5', 4, 12, 1799068131121, false, '[{"type":"arrived","cause":"forward","from":11}]'),
	(1, '01a2e0d1-1ffd-0000-388f-9fa3dd6a855b', 5, 13, 1799068131358, false, '[{"type":"evaluated","trigger":38,"at":1799068131352,"verdicts":[[37,1,-1],[34,1,-1],[36,1,-1]],"arrivedAt":1799068131327},{"type":"attempt","trigger":38,"rule":34,"version":1,"endpoint":33,"number":1,"webhookId":"msg_01a2e0d11ffd0000388f9fa3dd6a855b_38_34_1","delivered":true,"at":1799068131353,"ms":2,"url":"http://receiver.invalid/charge","status":200},{"type":"attempt","trigger":38,"rule":36,"version":1,"endpoint":35,"number":1,"webhookId":"msg_01a2e0d11ffd0000388f9fa3dd6a855b_38_36_1","delivered":false,"retryAt":1799068755916,"at":1799068131356,"ms":1,"url":"http://receiver.invalid/notify","status":500,"responseHeaders":{"date":"Mon, 04 Jan 2027 13:08:51 GMT","connection":"keep-alive","keep-alive":"timeout=600","transfer-encoding":"chunked"}},{"type":"backedOut","cause":"rolledBack","backoutCount":1,"until":1799068755916,"detail":"The endpoint \"notify\" failed: status 500."}]'),
	(1, '01a2e0d1-2071-0000-2f7c-ebdc2b392268', 6, 39, 1799068131464, false, '[{"type":"evaluated","trigger":42,"at":1799068131463,"verdicts":[[41,1,-1]],"arrivedAt":1799068131441},{"type":"waiting","trigger":42,"rule":41,"endpoint":40,"cause":"paused"}]'),
	(1, '01a2e0d1-208a-0000-157f-f8ee1e03950b', 7, 39, 1799068131469, false, '[{"type":"evaluated","trigger":42,"at":1799068131468,"verdicts":[[41,1,-1]],"arrivedAt":1799068131467},{"type":"waiting","trigger":42,"rule":41,"endpoint":40,"cause":"paused"}]'),
	(1, '01a2e0d1-2090-0000-13ca-4df912e75bb1', 8, 39, 1799068131474, false, '[{"type":"evaluated","trigger":42,"at":1799068131474,"verdicts":[[41,1,-1]],"arrivedAt":1799068131472},{"type":"waiting","trigger":42,"rule":41,"endpoint":40,"cause":"paused"}]'),
	(1, '01a2e0d1-20e1-0000-424a-05911160331d', 9, 43, 1799068131575, true, '[{"type":"evaluated","trigger":46,"at":1799068131566,"verdicts":[[45,1,-1]],"arrivedAt":1799068131553},{"type":"attempt","trigger":46,"rule":45,"version":1,"endpoint":44,"number":1,"webhookId":"msg_01a2e0d120e10000424a05911160331d_46_45_2","delivered":true,"at":1799068131567,"ms":5,"url":"http://receiver.invalid/grouped","status":200},{"type":"consumed","by":"trigger"}]'),
	(1, '01a2e0d1-20d9-0000-053a-427675d25c2d', 10, 43, 1799068131575, false, '[{"type":"evaluated","trigger":46,"at":1799068131567,"verdicts":[[45,1,-1]],"arrivedAt":1799068131547},{"type":"attempt","trigger":46,"rule":45,"version":1,"endpoint":44,"number":1,"webhookId":"msg_01a2e0d120d90000053a427675d25c2d_46_45_1","delivered":false,"retryAt":1799068781028,"at":1799068131567,"ms":5,"url":"http://receiver.invalid/grouped","status":500,"responseHeaders":{"date":"Mon, 04 Jan 2027 13:08:51 GMT","connection":"keep-alive","keep-alive":"timeout=600","transfer-encoding":"chunked"}}]'),
	(1, '01a2e0d1-2151-0000-a190-73eee1eadcae', 11, 47, 1799068131689, false, '[{"type":"evaluated","trigger":50,"at":1799068131687,"verdicts":[[49,1,-1]],"arrivedAt":1799068131671},{"type":"attempt","trigger":50,"rule":49,"version":1,"endpoint":48,"number":1,"webhookId":"msg_01a2e0d121510000a19073eee1eadcae_50_49_1","delivered":false,"retryAt":1799068766519,"at":1799068131688,"ms":0,"url":"http://receiver.invalid/serial","status":500,"responseHeaders":{"date":"Mon, 04 Jan 2027 13:08:51 GMT","connection":"keep-alive","keep-alive":"timeout=600","transfer-encoding":"chunked"}}]'),
	(1, '01a2e0d1-218b-0000-0e03-1838c9da54a9', 12, 16, 1799068131738, false, '[{"type":"received","by":"first token","until":1799068731738}]'),
	(1, '01a2e0d1-218f-0000-8216-cc39960666e1', 13, 16, 1799068131738, false, '[{"type":"received","by":"first token","until":1799068731738}]'),
	(1, '01a2e0d1-2194-0000-8d3f-c1b7650c934a', 14, 16, 1799068131738, false, '[{"type":"received","by":"first token","until":1799068731738}]'),
	(1, '01a2e0d1-2194-0000-8d3f-c1b7650c934a', 15, 16, 1799068131747, false, '[{"type":"backedOut","cause":"released","backoutCount":1,"until":1799068731747}]'),
	(1, '01a2e0d1-224e-0000-3b07-8dffd6e08b9e', 16, 55, 1799068131940, false, '[{"type":"evaluated","trigger":58,"at":1799068131938,"verdicts":[[57,1,0]],"arrivedAt":1799068131918},{"type":"unmatched"}]'),
	(1, '01a2e0d1-2255-0000-2d35-f797ecca957d', 17, 55, 1799068131940, false, '[{"type":"evaluated","trigger":58,"at":1799068131940,"verdicts":[[57,1,0]],"arrivedAt":1799068131925},{"type":"unmatched"}]'),
	(1, '01a2e0d1-2336-0000-0eea-bbfc98e3567b', 27, 19, 1799068132210, false, '[{"type":"received","by":"first token","until":1799068732210}]'),
	(1, '01a2e0d1-22b9-0000-0807-6ecc29e68dd9', 18, 59, 1799068132044, false, '[{"type":"evaluated","trigger":62,"at":1799068132042,"verdicts":[[61,1,-1]],"arrivedAt":1799068132026},{"type":"attempt","trigger":62,"rule":61,"version":1,"endpoint":60,"number":1,"webhookId":"msg_01a2e0d122b9000008076ecc29e68dd9_62_61_1","delivered":false,"retryAt":1799068784872,"at":1799068132042,"ms":1,"url":"http://receiver.invalid/watched","status":500,"responseHeaders":{"date":"Mon, 04 Jan 2027 13:08:52 GMT","connection":"keep-alive","keep-alive":"timeout=600","transfer-encoding":"chunked"}}]'),
	(1, '01a2e0d1-22b9-0000-0807-6ecc29e68dd9', 19, 59, 1799068132068, false, '[{"type":"received","by":"first token","until":1799068162068}]'),
	(1, '01a2e0d1-22b9-0000-0807-6ecc29e68dd9', 20, 59, 1799068132074, true, '[{"type":"consumed","by":"reader"}]'),
	(1, '01a2e0d1-22f4-0000-8b5d-4a52323dd964', 21, 59, 1799068132095, false, '[{"type":"evaluated","trigger":62,"at":1799068132086,"verdicts":[[61,1,-1]],"arrivedAt":1799068132084},{"type":"attempt","trigger":62,"rule":61,"version":1,"endpoint":60,"number":1,"webhookId":"msg_01a2e0d122f400008b5d4a52323dd964_62_61_2","delivered":true,"at":1799068132086,"ms":4,"url":"http://receiver.invalid/watched","status":200}]'),
	(1, '01a2e0d1-22f9-0000-994b-1c4143f68d7e', 22, 59, 1799068132098, false, '[{"type":"evaluated","trigger":62,"at":1799068132092,"verdicts":[[61,1,-1]],"arrivedAt":1799068132090},{"type":"attempt","trigger":62,"rule":61,"version":1,"endpoint":60,"number":1,"webhookId":"msg_01a2e0d122f90000994b1c4143f68d7e_62_61_3","delivered":false,"retryAt":1799068768865,"at":1799068132092,"ms":4,"url":"http://receiver.invalid/watched","status":500,"responseHeaders":{"date":"Mon, 04 Jan 2027 13:08:52 GMT","connection":"keep-alive","keep-alive":"timeout=600","transfer-encoding":"chunked"}}]'),
	(1, '01a2e0d1-2329-0000-0121-d6f0484662c3', 23, 18, 1799068132150, true, '[{"type":"evaluated","trigger":64,"at":1799068132149,"verdicts":[[63,1,-1]],"arrivedAt":1799068132137},{"type":"sent","as":"command","trigger":64,"rule":63,"to":19,"child":"01a2e0d1233600000eeabbfc98e3567b"},{"type":"consumed","by":"trigger"}]'),
	(1, '01a2e0d1-234e-0000-8f52-4953148c7dc3', 24, 18, 1799068132177, true, '[{"type":"evaluated","trigger":64,"at":1799068132176,"verdicts":[[63,1,-1]],"arrivedAt":1799068132175},{"type":"sent","as":"command","trigger":64,"rule":63,"to":19,"child":"01a2e0d123510000bce63c85f0a14e6d"},{"type":"consumed","by":"trigger"}]'),
	(1, '01a2e0d1-235a-0000-4b8f-618fb5a498ec', 25, 18, 1799068132189, true, '[{"type":"evaluated","trigger":64,"at":1799068132188,"verdicts":[[63,1,-1]],"arrivedAt":1799068132186},{"type":"sent","as":"command","trigger":64,"rule":63,"to":19,"child":"01a2e0d1235d0000262f537e592c1f53"},{"type":"consumed","by":"trigger"}]'),
	(1, '01a2e0d1-2365-0000-530a-03af749f0a1d', 26, 18, 1799068132201, true, '[{"type":"evaluated","trigger":64,"at":1799068132198,"verdicts":[[63,1,-1]],"arrivedAt":1799068132197},{"type":"sent","as":"command","trigger":64,"rule":63,"to":19,"child":"01a2e0d123690000d0a7392a84af61f8"},{"type":"consumed","by":"trigger"}]'),
	(1, '01a2e0d1-27dd-0000-b13d-d45e995575ce', 34, 4, 1799068133357, false, '[{"type":"attempt","endpoint":68,"number":1,"webhookId":"msg_01a2e0d127dd0000b13dd45e995575ce_69_68_1","delivered":false,"retryAt":1799068770094,"at":1799068133356,"ms":1,"url":"http://receiver.invalid/start","status":500,"responseHeaders":{"date":"Mon, 04 Jan 2027 13:08:53 GMT","connection":"keep-alive","keep-alive":"timeout=600","transfer-encoding":"chunked"}}]'),
	(1, '01a2e0d1-2848-0000-64ee-0563d79fe600', 35, 15, 1799068133464, true, '[{"type":"evaluated","trigger":75,"at":1799068133461,"verdicts":[[72,1,-1],[74,1,-1]],"arrivedAt":1799068133448},{"type":"attempt","trigger":75,"rule":72,"version":1,"endpoint":71,"number":1,"webhookId":"msg_01a2e0d12848000064ee0563d79fe600_75_72_1","delivered":true,"at":1799068133461,"ms":1,"url":"http://receiver.invalid/credit","status":200},{"type":"attempt","trigger":75,"rule":74,"version":1,"endpoint":73,"number":1,"webhookId":"msg_01a2e0d12848000064ee0563d79fe600_75_74_1","delivered":false,"at":1799068133462,"ms":1,"url":"http://receiver.invalid/refund","status":500,"responseHeaders":{"date":"Mon, 04 Jan 2027 13:08:53 GMT","connection":"keep-alive","keep-alive":"timeout=600","transfer-encoding":"chunked"}},{"type":"deadLettered","reason":"retriesExhausted","detail":"The endpoint \"refund\" failed: status 500.","to":2}]'),
	(1, '01a2e0d1-2848-0000-64ee-0563d79fe600', 36, 2, 1799068133464, false, '[{"type":"arrived","cause":"deadLetter","from":15}]'),
	(1, '01a2e0d1-28ec-0000-f804-f4c9a5464c5e', 37, 82, 1799068133612, false, '[{"type":"triggerEvent","triggering":"first","cause":"arrival","count":1,"to":5,"child":"01a2e0d128ec0001aacb6c4831cf256b"}]'),
	(1, '01a2e0d1-28ec-0001-aacb-6c4831cf256b', 38, 5, 1799068133612, true, '[{"type":"consumed","by":"monitor"}]'),
	(1, '01a2e0d1-2351-0000-bce6-3c85f0a14e6d', 28, 19, 1799068132210, false, '[{"type":"received","by":"first token","until":1799068732210}]'),
	(1, '01a2e0d1-2336-0000-0eea-bbfc98e3567b', 29, 19, 1799068132218, false, '[{"type":"runStarted","monitor":"old-host","program":"cat","number":1}]'),
	(1, '01a2e0d1-2351-0000-bce6-3c85f0a14e6d', 30, 19, 1799068132225, false, '[{"type":"runEnded","monitor":"old-host","program":"cat","number":1,"outcome":"failed","exitCode":3,"ms":0,"output":"","retryAt":1799068757871}]'),
	(1, '01a2e0d1-2797-0000-7580-0bc4e10573c4', 31, 66, 1799068133271, false, '[{"type":"triggerEvent","triggering":"first","cause":"arrival","count":1,"process":"worker","to":20,"child":"01a2e0d127970001b8a0e28be414e1f3"}]'),
	(1, '01a2e0d1-27a7-0000-df02-cc46dcca2135', 32, 67, 1799068133287, false, '[{"type":"triggerEvent","triggering":"depth","cause":"arrival","count":2,"process":"worker","to":20,"child":"01a2e0d127a700016282edfffed6dc32"}]'),
	(1, '01a2e0d1-27dc-0000-ec18-4b9ed962c7cc', 33, 70, 1799068133341, false, '[{"type":"triggerEvent","triggering":"every","cause":"arrival","count":1,"process":"hook","to":4,"child":"01a2e0d127dd0000b13dd45e995575ce"}]'),
	(1, '01a2e0d1-28ec-0000-f804-f4c9a5464c5e', 39, 82, 1799068133659, true, '[{"type":"transferred","channel":83,"toManager":"DEPOT","targetQueue":"in@DEPOT","hops":0,"at":1799068133647},{"type":"consumed","by":"channel"}]'),
	(1, '01a2e0d1-2977-0000-73bc-bbe60fb6dcf4', 40, 87, 1799068133789, false, '[{"type":"received","by":"first token","until":1799068163789}]'),
	(1, '01a2e0d1-297c-0000-8aac-4ceeff6127d3', 41, 87, 1799068133789, false, '[{"type":"received","by":"first token","until":1799068163789}]'),
	(1, '01a2e0d1-2980-0000-570f-c6438f0d970c', 42, 87, 1799068133789, false, '[{"type":"received","by":"first token","until":1799068163789}]'),
	(1, '01a2e0d1-2984-0000-ee23-0d1551710732', 43, 87, 1799068133789, false, '[{"type":"received","by":"first token","until":1799068163789}]'),
	(1, '01a2e0d1-298a-0000-a445-8af5468b40df', 44, 87, 1799068133789, false, '[{"type":"received","by":"first token","until":1799068163789}]'),
	(1, '01a2e0d1-298e-0000-fc24-c50c9e58378c', 45, 87, 1799068133789, false, '[{"type":"received","by":"first token","until":1799068163789}]'),
	(1, '01a2e0d1-2993-0000-86e3-ad8d0ac6fefa', 46, 87, 1799068133789, false, '[{"type":"received","by":"first token","until":1799068163789}]'),
	(1, '01a2e0d1-2997-0000-efc2-1683b7c1b6a7', 47, 87, 1799068133789, false, '[{"type":"received","by":"first token","until":1799068163789}]'),
	(1, '01a2e0d1-2977-0000-73bc-bbe60fb6dcf4', 48, 87, 1799068133796, true, '[{"type":"backedOut","cause":"released","backoutCount":1},{"type":"deadLettered","reason":"backout","detail":"It was backed out 1 times.","to":2}]'),
	(1, '01a2e0d1-2977-0000-73bc-bbe60fb6dcf4', 49, 2, 1799068133796, false, '[{"type":"arrived","cause":"deadLetter","from":87}]'),
	(1, '01a2e0d1-297c-0000-8aac-4ceeff6127d3', 50, 87, 1799068133796, true, '[{"type":"backedOut","cause":"released","backoutCount":1},{"type":"deadLettered","reason":"backout","detail":"It was backed out 1 times.","to":2}]'),
	(1, '01a2e0d1-297c-0000-8aac-4ceeff6127d3', 51, 2, 1799068133796, false, '[{"type":"arrived","cause":"deadLetter","from":87}]'),
	(1, '01a2e0d1-2980-0000-570f-c6438f0d970c', 52, 87, 1799068133796, true, '[{"type":"backedOut","cause":"released","backoutCount":1},{"type":"deadLettered","reason":"backout","detail":"It was backed out 1 times.","to":2}]'),
	(1, '01a2e0d1-2980-0000-570f-c6438f0d970c', 53, 2, 1799068133796, false, '[{"type":"arrived","cause":"deadLetter","from":87}]'),
	(1, '01a2e0d1-2984-0000-ee23-0d1551710732', 54, 87, 1799068133796, true, '[{"type":"backedOut","cause":"released","backoutCount":1},{"type":"deadLettered","reason":"backout","detail":"It was backed out 1 times.","to":2}]'),
	(1, '01a2e0d1-2984-0000-ee23-0d1551710732', 55, 2, 1799068133796, false, '[{"type":"arrived","cause":"deadLetter","from":87}]'),
	(1, '01a2e0d1-298a-0000-a445-8af5468b40df', 56, 87, 1799068133796, true, '[{"type":"backedOut","cause":"released","backoutCount":1},{"type":"deadLettered","reason":"backout","detail":"It was backed out 1 times.","to":2}]'),
	(1, '01a2e0d1-298a-0000-a445-8af5468b40df', 57, 2, 1799068133796, false, '[{"type":"arrived","cause":"deadLetter","from":87}]'),
	(1, '01a2e0d1-298e-0000-fc24-c50c9e58378c', 58, 87, 1799068133796, true, '[{"type":"backedOut","cause":"released","backoutCount":1},{"type":"deadLettered","reason":"backout","detail":"It was backed out 1 times.","to":2}]'),
	(1, '01a2e0d1-298e-0000-fc24-c50c9e58378c', 59, 2, 1799068133796, false, '[{"type":"arrived","cause":"deadLetter","from":87}]'),
	(1, '01a2e0d1-2993-0000-86e3-ad8d0ac6fefa', 60, 87, 1799068133796, true, '[{"type":"backedOut","cause":"released","backoutCount":1},{"type":"deadLettered","reason":"backout","detail":"It was backed out 1 times.","to":2}]'),
	(1, '01a2e0d1-2993-0000-86e3-ad8d0ac6fefa', 61, 2, 1799068133796, false, '[{"type":"arrived","cause":"deadLetter","from":87}]'),
	(1, '01a2e0d1-2997-0000-efc2-1683b7c1b6a7', 62, 87, 1799068133796, true, '[{"type":"backedOut","cause":"released","backoutCount":1},{"type":"deadLettered","reason":"backout","detail":"It was backed out 1 times.","to":2}]'),
	(1, '01a2e0d1-2997-0000-efc2-1683b7c1b6a7', 63, 2, 1799068133796, false, '[{"type":"arrived","cause":"deadLetter","from":87}]'),
	(1, '01a2e0d1-2977-0000-73bc-bbe60fb6dcf4', 64, 2, 1799068133833, true, '[{"type":"redriven","by":"first token","to":87}]'),
	(1, '01a2e0d1-2977-0000-73bc-bbe60fb6dcf4', 65, 87, 1799068133833, false, '[{"type":"arrived","cause":"redrive","from":2}]'),
	(1, '01a2e0d1-297c-0000-8aac-4ceeff6127d3', 66, 2, 1799068133837, true, '[{"type":"redriven","by":"first token","to":87}]'),
	(1, '01a2e0d1-297c-0000-8aac-4ceeff6127d3', 67, 87, 1799068133837, false, '[{"type":"arrived","cause":"redrive","from":2}]');
INSERT INTO gauge VALUES
	(1, 2, 1, 1799068130054, false, 0, NULL, 0, '{"arrived":0,"consumed":0,"consumedMs":0,"failedAttempts":0,"deadLettered":0}'),
	(1, 3, 1, 1799068130054, false, 0, NULL, 0, '{"arrived":0,"consumed":0,"consumedMs":0,"failedAttempts":0,"deadLettered":0}'),
	(1, 4, 1, 1799068130054, true, 0, NULL, 0, '{"arrived":0,"consumed":0,"consumedMs":0,"failedAttempts":0,"deadLettered":0}'),
	(1, 5, 1, 1799068130054, true, 0, NULL, 0, '{"arrived":0,"consumed":0,"consumedMs":0,"failedAttempts":0,"deadLettered":0}'),
	(1, 0, 6, 1799068130054, false, 0, NULL, 0, '{"arrived":0,"consumed":0,"consumedMs":0,"failedAttempts":0,"deadLettered":0}');
INSERT INTO idempotency_key VALUES
	(1, 21, 'once', '01a2e0d1-2870-0000-c16a-c6048a61d167', 'eNomcZi39J_WTN_frz5hUTowxd8MhZ2nevJ6D1kc37c', 1799154533490);
INSERT INTO link VALUES
	('lnk_fcf97a3a81af8e695dd3a85e', 'setup', 'FAR3whjdFMM2dMkMije3YiFzxUvAu_mb1CMTBmvu5yE', '', NULL, NULL, NULL, '2027-01-11 13:08:47.693+00');
INSERT INTO message VALUES
	(1, '01a2e0d1-1ed3-0000-86f1-c79d2eb497cd', NULL, NULL, NULL, '{"queueId":11,"sentAt":1799068131028,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x6f7264657231'),
	(1, '01a2e0d1-1ee0-0000-bebe-a0fe984310c5', NULL, NULL, NULL, '{"queueId":11,"sentAt":1799068131041,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x6f7264657232'),
	(1, '01a2e0d1-1ffd-0000-388f-9fa3dd6a855b', NULL, NULL, NULL, '{"queueId":13,"sentAt":1799068131327,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x7061796d656e7431'),
	(1, '01a2e0d1-2007-0000-5b73-be8995fc8b58', NULL, NULL, NULL, '{"queueId":13,"sentAt":1799068131337,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x7061796d656e7432'),
	(1, '01a2e0d1-2071-0000-2f7c-ebdc2b392268', NULL, NULL, 'p', '{"queueId":39,"sentAt":1799068131441,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x7031'),
	(1, '01a2e0d1-2077-0000-0af0-d3c2b7451ced', NULL, NULL, 'p', '{"queueId":39,"sentAt":1799068131453,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x7032'),
	(1, '01a2e0d1-2082-0000-e87b-71f6afc3d704', NULL, NULL, 'p', '{"queueId":39,"sentAt":1799068131460,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x7033'),
	(1, '01a2e0d1-208a-0000-157f-f8ee1e03950b', NULL, NULL, NULL, '{"queueId":39,"sentAt":1799068131467,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x7061726b656420616c6f6e65'),
	(1, '01a2e0d1-2090-0000-13ca-4df912e75bb1', NULL, NULL, NULL, '{"queueId":39,"sentAt":1799068131472,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x7061726b656420746f6f206c6f6e67'),
	(1, '01a2e0d1-20d9-0000-053a-427675d25c2d', NULL, NULL, 'a', '{"queueId":43,"sentAt":1799068131547,"source":"main","contentType":"text/plain; charset=utf-8","priority":0,"by":"first token"}', '\x6131'),
	(1, '01a2e0d1-20e1-0000-424a-05911160331d', NULL, NULL, 'b', '{"queueId":43,"sentAt":1799068131553,"source":"main","contentType":"text/plain; charset=utf-8","priority":1,"by":"first token"}', '\x6231'),
	(1, '01a2e0d1-20e7-0000-0a6a-488559d3ff55', NULL, NULL, 'a', '{"queueId":43,"sentAt":1799068131564,"source":"main","contentType":"text/plain; charset=utf-8","priority":2,"by":"first token"}', '\x6132'),
	(1, '01a2e0d1-20f3-0000-527f-2409d128f4a9', NULL, NULL, 'a', '{"queueId":43,"sentAt":1799068131573,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x6133'),
	(1, '01a2e0d1-2151-0000-a190-73eee1eadcae', NULL, NULL, NULL, '{"queueId":47,"sentAt":1799068131671,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x7331'),
	(1, '01a2e0d1-2182-0000-1c9e-f22f47da8feb', NULL, NULL, NULL, '{"queueId":47,"sentAt":1799068131714,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x7332'),
	(1, '01a2e0d1-2186-0000-d626-aaf58a68fbd7', NULL, NULL, NULL, '{"queueId":47,"sentAt":1799068131718,"source":"main","contentType":"text/plain; charset=utf-8","priority":9,"by":"first token"}', '\x733320757267656e74'),
	(1, '01a2e0d1-218b-0000-0e03-1838c9da54a9', NULL, NULL, 'l', '{"queueId":16,"sentAt":1799068131723,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x6c6561736564'),
	(1, '01a2e0d1-218f-0000-8216-cc39960666e1', NULL, NULL, NULL, '{"queueId":16,"sentAt":1799068131728,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x6162616e646f6e6564'),
	(1, '01a2e0d1-2194-0000-8d3f-c1b7650c934a', NULL, NULL, NULL, '{"queueId":16,"sentAt":1799068131732,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x72656c6561736564'),
	(1, '01a2e0d1-21a8-0000-21d6-24821d336452', NULL, NULL, 'l', '{"queueId":16,"sentAt":1799068131753,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x626568696e6420746865206c65617365'),
	(1, '01a2e0d1-21ae-0000-6721-34e53654eb15', NULL, NULL, NULL, '{"queueId":16,"sentAt":1799068131758,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x7265616479'),
	(1, '01a2e0d1-21b2-0000-eba1-994e4823fa5f', NULL, NULL, NULL, '{"queueId":16,"sentAt":1799068131762,"source":"main","contentType":"text/plain; charset=utf-8","priority":9,"by":"first token"}', '\x726561647920616e6420757267656e74'),
	(1, '01a2e0d1-21fa-0000-c8b6-424d7c720862', NULL, NULL, NULL, '{"queueId":51,"sentAt":1799068131835,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token","notBefore":1799068731835}', '\x64656c61796564'),
	(1, '01a2e0d1-21ff-0000-3272-b97875039426', NULL, NULL, NULL, '{"queueId":17,"sentAt":1799068131840,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x65787069726573'),
	(1, '01a2e0d1-2205-0000-f070-2a880537ebb8', NULL, NULL, NULL, '{"queueId":17,"sentAt":1799068131845,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x6c61737473'),
	(1, '01a2e0d1-224e-0000-3b07-8dffd6e08b9e', NULL, NULL, NULL, '{"queueId":55,"sentAt":1799068131918,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x756e6d61746368656420616e642072656164'),
	(1, '01a2e0d1-2255-0000-2d35-f797ecca957d', NULL, NULL, NULL, '{"queueId":55,"sentAt":1799068131925,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x756e6d61746368656420756e74696c20616e2065646974'),
	(1, '01a2e0d1-22b9-0000-0807-6ecc29e68dd9', NULL, NULL, NULL, '{"queueId":59,"sentAt":1799068132026,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x7265747269656420616e6420676f6e65'),
	(1, '01a2e0d1-22f4-0000-8b5d-4a52323dd964', NULL, NULL, NULL, '{"queueId":59,"sentAt":1799068132084,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x7065656b6564'),
	(1, '01a2e0d1-22f9-0000-994b-1c4143f68d7e', NULL, NULL, NULL, '{"queueId":59,"sentAt":1799068132090,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x7265747269656420616e64206b657074'),
	(1, '01a2e0d1-2329-0000-0121-d6f0484662c3', NULL, NULL, NULL, '{"queueId":18,"sentAt":1799068132137,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x72756e6e696e67'),
	(1, '01a2e0d1-2336-0000-0eea-bbfc98e3567b', NULL, NULL, NULL, '{"queueId":19,"sentAt":1799068132150,"source":"main","priority":3,"contentType":"text/plain; charset=utf-8","parent":{"id":"01a2e0d1232900000121d6f0484662c3","relation":"command"},"class":"trigger","command":{"program":"cat","args":[],"timeoutSeconds":300,"retryDelaysSeconds":[600,600],"origin":{"manager":"main","queue":"letters"}}}', '\x72756e6e696e67'),
	(1, '01a2e0d1-234e-0000-8f52-4953148c7dc3', NULL, NULL, NULL, '{"queueId":18,"sentAt":1799068132175,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x72756e206661696c6564'),
	(1, '01a2e0d1-2351-0000-bce6-3c85f0a14e6d', NULL, NULL, NULL, '{"queueId":19,"sentAt":1799068132177,"source":"main","priority":3,"contentType":"text/plain; charset=utf-8","parent":{"id":"01a2e0d1234e00008f524953148c7dc3","relation":"command"},"class":"trigger","command":{"program":"cat","args":[],"timeoutSeconds":300,"retryDelaysSeconds":[600,600],"origin":{"manager":"main","queue":"letters"}}}', '\x72756e206661696c6564'),
	(1, '01a2e0d1-235a-0000-4b8f-618fb5a498ec', NULL, NULL, NULL, '{"queueId":18,"sentAt":1799068132186,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x71756575656431'),
	(1, '01a2e0d1-235d-0000-262f-537e592c1f53', NULL, NULL, NULL, '{"queueId":19,"sentAt":1799068132189,"source":"main","priority":3,"contentType":"text/plain; charset=utf-8","parent":{"id":"01a2e0d1235a00004b8f618fb5a498ec","relation":"command"},"class":"trigger","command":{"program":"cat","args":[],"timeoutSeconds":300,"retryDelaysSeconds":[600,600],"origin":{"manager":"main","queue":"letters"}}}', '\x71756575656431'),
	(1, '01a2e0d1-2365-0000-530a-03af749f0a1d', NULL, NULL, NULL, '{"queueId":18,"sentAt":1799068132197,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x71756575656432'),
	(1, '01a2e0d1-2369-0000-d0a7-392a84af61f8', NULL, NULL, NULL, '{"queueId":19,"sentAt":1799068132201,"source":"main","priority":3,"contentType":"text/plain; charset=utf-8","parent":{"id":"01a2e0d123650000530a03af749f0a1d","relation":"command"},"class":"trigger","command":{"program":"cat","args":[],"timeoutSeconds":300,"retryDelaysSeconds":[600,600],"origin":{"manager":"main","queue":"letters"}}}', '\x71756575656432'),
	(1, '01a2e0d1-2797-0000-7580-0bc4e10573c4', NULL, NULL, NULL, '{"queueId":66,"sentAt":1799068133271,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x6a6f6231'),
	(1, '01a2e0d1-2797-0001-b8a0-e28be414e1f3', 'Trigger event on jobs', NULL, NULL, '{"queueId":20,"sentAt":1799068133271,"source":"main","priority":3,"contentType":"application/json","class":"trigger","parent":{"id":"01a2e0d12797000075800bc4e10573c4","relation":"triggerEvent"},"command":{"program":"worker","args":[],"timeoutSeconds":0,"retryDelaysSeconds":[],"origin":{"manager":"main","queue":"jobs","triggering":"first"}}}', '\x7b226d616e61676572223a226d61696e222c227175657565223a226a6f6273222c2270726f63657373223a22776f726b6572222c227472696767657244617461223a22222c227573657244617461223a22222c22656e7669726f6e6d656e7444617461223a22222c2274797065223a226669727374222c22636f756e74223a317d'),
	(1, '01a2e0d1-279e-0000-33e2-048c0285c703', NULL, NULL, NULL, '{"queueId":66,"sentAt":1799068133279,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x6a6f6232'),
	(1, '01a2e0d1-27a3-0000-1465-907c94bac07a', NULL, NULL, NULL, '{"queueId":67,"sentAt":1799068133283,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x726f7731'),
	(1, '01a2e0d1-27a7-0000-df02-cc46dcca2135', NULL, NULL, NULL, '{"queueId":67,"sentAt":1799068133287,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x726f7732'),
	(1, '01a2e0d1-27a7-0001-6282-edfffed6dc32', 'Trigger event on rows', NULL, NULL, '{"queueId":20,"sentAt":1799068133287,"source":"main","priority":3,"contentType":"application/json","class":"trigger","parent":{"id":"01a2e0d127a70000df02cc46dcca2135","relation":"triggerEvent"},"command":{"program":"worker","args":[],"timeoutSeconds":0,"retryDelaysSeconds":[],"origin":{"manager":"main","queue":"rows","triggering":"depth"}}}', '\x7b226d616e61676572223a226d61696e222c227175657565223a22726f7773222c2270726f63657373223a22776f726b6572222c227472696767657244617461223a22222c227573657244617461223a22222c22656e7669726f6e6d656e7444617461223a22222c2274797065223a226465707468222c22636f756e74223a327d'),
	(1, '01a2e0d1-27dc-0000-ec18-4b9ed962c7cc', NULL, NULL, NULL, '{"queueId":70,"sentAt":1799068133341,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x7461736b'),
	(1, '01a2e0d1-27dd-0000-b13d-d45e995575ce', 'Trigger event on tasks', NULL, NULL, '{"queueId":4,"sentAt":1799068133341,"source":"main","priority":3,"contentType":"application/json","class":"trigger","parent":{"id":"01a2e0d127dc0000ec184b9ed962c7cc","relation":"triggerEvent"}}', '\x7b226d616e61676572223a226d61696e222c227175657565223a227461736b73222c2270726f63657373223a22686f6f6b222c227472696767657244617461223a22222c227573657244617461223a22222c22656e7669726f6e6d656e7444617461223a22222c2274797065223a226576657279222c22636f756e74223a317d'),
	(2, '01a2e0d1-2946-0000-3f36-b5ad52fe60ad', NULL, NULL, NULL, '{"queueId":81,"originId":"01a2e0d1293a0000688276fae2632669","source":"main","sentAt":1799068133691,"contentType":"text/plain; charset=utf-8","priority":3,"crossing":{"channel":84,"fromManager":"main","hops":1,"targetQueue":"in@DEPOT","outcome":"delivered","at":1799068133702}}', '\x696e20646f75627431'),
	(2, '01a2e0d1-2946-0001-ee63-ca2f85ecbd36', NULL, NULL, NULL, '{"queueId":81,"originId":"01a2e0d1293a00019b77bd5e98fcbbd7","source":"main","sentAt":1799068133691,"contentType":"text/plain; charset=utf-8","priority":3,"crossing":{"channel":84,"fromManager":"main","hops":1,"targetQueue":"in@DEPOT","outcome":"delivered","at":1799068133702}}', '\x696e20646f75627432'),
	(1, '01a2e0d1-2964-0000-75ce-da0c465fe51c', NULL, NULL, NULL, '{"queueId":82,"sentAt":1799068133733,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x6e6f742073656e7420796574'),
	(1, '01a2e0d1-2977-0000-73bc-bbe60fb6dcf4', NULL, NULL, NULL, '{"queueId":87,"sentAt":1799068133752,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x62756c6b30'),
	(1, '01a2e0d1-297c-0000-8aac-4ceeff6127d3', NULL, NULL, NULL, '{"queueId":87,"sentAt":1799068133756,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x62756c6b31'),
	(1, '01a2e0d1-2980-0000-570f-c6438f0d970c', NULL, NULL, NULL, '{"queueId":87,"sentAt":1799068133760,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x62756c6b32'),
	(1, '01a2e0d1-2984-0000-ee23-0d1551710732', NULL, NULL, NULL, '{"queueId":87,"sentAt":1799068133765,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x62756c6b33'),
	(1, '01a2e0d1-298a-0000-a445-8af5468b40df', NULL, NULL, NULL, '{"queueId":87,"sentAt":1799068133770,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x62756c6b34'),
	(1, '01a2e0d1-298e-0000-fc24-c50c9e58378c', NULL, NULL, NULL, '{"queueId":87,"sentAt":1799068133775,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x62756c6b35'),
	(1, '01a2e0d1-2993-0000-86e3-ad8d0ac6fefa', NULL, NULL, NULL, '{"queueId":87,"sentAt":1799068133779,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x62756c6b36'),
	(1, '01a2e0d1-2997-0000-efc2-1683b7c1b6a7', NULL, NULL, NULL, '{"queueId":87,"sentAt":1799068133783,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x62756c6b37'),
	(1, '01a2e0d1-2848-0000-64ee-0563d79fe600', NULL, NULL, NULL, '{"queueId":15,"sentAt":1799068133448,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x64656164'),
	(1, '01a2e0d1-2870-0000-c16a-c6048a61d167', NULL, NULL, NULL, '{"queueId":21,"sentAt":1799068133490,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x6b65796564'),
	(1, '01a2e0d1-28ec-0000-f804-f4c9a5464c5e', NULL, NULL, NULL, '{"queueId":82,"sentAt":1799068133612,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x63726f73736564'),
	(1, '01a2e0d1-28ec-0001-aacb-6c4831cf256b', 'Trigger event on DEPOT', NULL, NULL, '{"queueId":5,"sentAt":1799068133612,"source":"main","priority":3,"contentType":"application/json","class":"trigger","parent":{"id":"01a2e0d128ec0000f804f4c9a5464c5e","relation":"triggerEvent"}}', '\x7b226d616e61676572223a226d61696e222c227175657565223a224445504f54222c2270726f63657373223a6e756c6c2c227472696767657244617461223a22222c227573657244617461223a22222c22656e7669726f6e6d656e7444617461223a22222c2274797065223a226669727374222c22636f756e74223a317d'),
	(2, '01a2e0d1-2912-0000-92a1-f5fed88c4340', NULL, NULL, NULL, '{"queueId":81,"originId":"01a2e0d128ec0000f804f4c9a5464c5e","source":"main","sentAt":1799068133612,"contentType":"text/plain; charset=utf-8","priority":3,"crossing":{"channel":84,"fromManager":"main","hops":1,"targetQueue":"in@DEPOT","outcome":"delivered","at":1799068133652}}', '\x63726f73736564'),
	(1, '01a2e0d1-293a-0000-6882-76fae2632669', NULL, NULL, NULL, '{"queueId":82,"sentAt":1799068133691,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x696e20646f75627431'),
	(1, '01a2e0d1-293a-0001-9b77-bd5e98fcbbd7', NULL, NULL, NULL, '{"queueId":82,"sentAt":1799068133691,"source":"main","contentType":"text/plain; charset=utf-8","priority":3,"by":"first token"}', '\x696e20646f75627432');
INSERT INTO queue_state VALUES
	(1, 21, 2, 1, NULL, false, false, '{"depth":1,"bytes":5,"waiting":[0,0,0,1,0,0,0,0,0,0],"ready":[0,1],"arrived":1,"arrivedBytes":5,"storedBytes":5,"lastSeq":1,"floors":[[],[1688849860263937]]}'),
	(1, 3, 1, 0, NULL, false, false, '{}'),
	(1, 11, 11, 2, 1799068735570, false, false, '{"depth":2,"bytes":12,"withLane":2,"timed":2,"arrived":2,"arrivedBytes":12,"storedBytes":12,"failedAttempts":4,"lastSeq":2,"deliveriesDueAt":1799068735570,"epoch":1,"stamp":1200520724}'),
	(2, 7, 1, 0, NULL, false, false, '{}'),
	(2, 8, 1, 0, NULL, false, false, '{}'),
	(2, 9, 1, 0, NULL, false, false, '{}'),
	(2, 10, 1, 0, NULL, false, false, '{}'),
	(1, 14, 1, 0, NULL, false, false, '{}'),
	(1, 17, 3, 2, 1799068731840, false, false, '{"depth":2,"bytes":12,"waiting":[0,0,0,2,0,0,0,0,0,0],"ready":[0,2],"arrived":2,"arrivedBytes":12,"storedBytes":12,"lastSeq":2,"floors":[[],[1688849860263937]],"deliveriesDueAt":1799068731840}'),
	(1, 19, 8, 4, 1799068732210, false, false, '{"depth":4,"bytes":31,"waiting":[0,0,0,2,0,0,0,0,0,0],"ready":[0,2],"timed":1,"leased":1,"arrived":4,"arrivedBytes":31,"storedBytes":31,"failedAttempts":1,"lastSeq":4,"floors":[[],[1688849860263939]],"deliveriesDueAt":1799068732210,"readAt":1799068132225}'),
	(1, 5, 2, 0, NULL, false, false, '{"storedBytes":126}'),
	(1, 20, 5, 2, NULL, false, false, '{"depth":2,"bytes":258,"waiting":[0,0,0,2,0,0,0,0,0,0],"ready":[0,2],"arrived":2,"arrivedBytes":258,"storedBytes":258,"lastSeq":2,"floors":[[],[1688849860263937]],"readAt":1799068133265}'),
	(1, 2, 6, 7, NULL, false, false, '{"depth":7,"bytes":34,"waiting":[0,0,0,7,0,0,0,0,0,0],"ready":[0,7],"arrived":9,"arrivedBytes":44,"lastSeq":9,"floors":[[],[1688849860263937]],"slots":{"job_2bbd49b0fecff5dfc36dfb4d":{"value":{"status":"running","cursor":"arrival.3.1","done":2,"skipped":0,"paidAt":1799068135833}}}}'),
	(1, 16, 9, 6, 1799068731738, false, false, '{"depth":6,"bytes":60,"waiting":[0,0,0,2,0,0,0,0,0,1],"ready":[0,2],"timed":1,"leased":2,"arrived":6,"arrivedBytes":60,"storedBytes":60,"lastSeq":6,"floors":[[],[6,1688849860263941]],"deliveriesDueAt":1799068731738,"readAt":1799068131747}'),
	(1, 13, 9, 2, 1799068755916, false, false, '{"depth":2,"bytes":16,"waiting":[0,0,0,1,0,0,0,0,0,0],"ready":[1,0],"withLane":2,"timed":1,"arrived":2,"arrivedBytes":16,"storedBytes":16,"failedAttempts":1,"lastSeq":2,"deliveriesDueAt":1799068755916,"epoch":1,"head":1,"headWaits":true,"stamp":4024174275}'),
	(1, 39, 12, 5, 1799068731472, false, true, '{"depth":5,"bytes":33,"waiting":[0,0,0,2,0,0,0,0,0,0],"withLane":5,"parked":{"40":3},"arrived":5,"arrivedBytes":33,"storedBytes":33,"lastSeq":5,"deliveriesDueAt":1799068731472,"epoch":1,"stamp":110128379}'),
	(1, 43, 9, 3, 1799068781028, false, false, '{"depth":3,"bytes":6,"waiting":[0,0,1,1,0,0,0,0,0,0],"withLane":3,"timed":1,"arrived":4,"arrivedBytes":8,"storedBytes":8,"consumed":1,"consumedMs":22,"failedAttempts":1,"lastSeq":4,"deliveriesDueAt":1799068781028,"epoch":1,"stamp":2245249757}'),
	(1, 12, 2, 2, NULL, false, false, '{"depth":2,"bytes":12,"waiting":[0,0,0,2,0,0,0,0,0,0],"ready":[0,2],"arrived":2,"arrivedBytes":12,"lastSeq":2,"floors":[[],[1688849860263937]]}'),
	(1, 47, 9, 3, 1799068766519, false, false, '{"depth":3,"bytes":13,"waiting":[0,0,0,1,0,0,0,0,0,1],"ready":[2,0],"withLane":3,"timed":1,"arrived":3,"arrivedBytes":13,"storedBytes":13,"failedAttempts":1,"lastSeq":3,"deliveriesDueAt":1799068766519,"epoch":1,"head":1,"headWaits":true,"stamp":1574776445}'),
	(1, 18, 14, 0, NULL, false, false, '{"arrived":4,"arrivedBytes":31,"storedBytes":31,"consumed":4,"consumedMs":22,"lastSeq":4,"epoch":1,"stamp":1199853855}'),
	(1, 4, 6, 1, 1799068770094, false, false, '{"depth":1,"bytes":128,"withLane":1,"timed":1,"arrived":1,"arrivedBytes":128,"storedBytes":128,"failedAttempts":1,"lastSeq":1,"deliveriesDueAt":1799068770094,"epoch":1}'),
	(1, 15, 8, 0, NULL, false, false, '{"arrived":1,"arrivedBytes":4,"storedBytes":4,"failedAttempts":1,"deadLettered":1,"lastSeq":1,"epoch":1,"stamp":2233048958}'),
	(1, 51, 3, 1, 1799068731835, false, false, '{"depth":1,"bytes":7,"withLane":1,"timed":1,"arrived":1,"arrivedBytes":7,"storedBytes":7,"lastSeq":1,"deliveriesDueAt":1799068731835,"stamp":1824309812}'),
	(1, 55, 8, 2, NULL, false, false, '{"depth":2,"bytes":41,"waiting":[0,0,0,2,0,0,0,0,0,0],"ready":[0,2],"unmatched":2,"arrived":2,"arrivedBytes":41,"storedBytes":41,"lastSeq":2,"floors":[[],[1688849860263937]],"epoch":1,"stamp":1008369575}'),
	(1, 59, 14, 2, 1799068162068, false, false, '{"depth":2,"bytes":22,"waiting":[0,0,0,2,0,0,0,0,0,0],"ready":[0,2],"timed":2,"arrived":3,"arrivedBytes":38,"storedBytes":38,"consumed":1,"consumedMs":48,"failedAttempts":2,"lastSeq":3,"floors":[[],[1688849860263938]],"deliveriesDueAt":1799068162068,"epoch":1,"stamp":2188348662,"readAt":1799068132080}'),
	(1, 66, 3, 2, 1799068193271, false, false, '{"depth":2,"bytes":8,"waiting":[0,0,0,2,0,0,0,0,0,0],"ready":[0,2],"arrived":2,"arrivedBytes":8,"storedBytes":8,"lastSeq":2,"floors":[[],[1688849860263937]],"slots":{"triggering":{"value":{"arming":{"announced":1,"againAt":1799068193271},"under":{"own":2474278913,"others":147278,"revision":1,"process":68157441},"last":{"at":1799068133271,"cause":"arrival","messageId":"01a2e0d12797000075800bc4e10573c4","triggerMessageId":"01a2e0d127970001b8a0e28be414e1f3","queued":{"queueId":20,"seq":1}}},"dueAt":1799068193271}}}'),
	(1, 83, 10, 0, 1799068733712, false, false, '{"epoch":1,"slots":{"channel":{"value":{"createdVersion":73,"mode":"retrying","since":1799068133712,"failures":1,"messages":1,"retryAt":1799068733712,"peer":"DEPOT","error":"The connection was closed before an answer came (UND_ERR_SOCKET).","transferredAt":1799068133659},"dueAt":1799068733712}}}'),
	(1, 67, 3, 2, NULL, false, false, '{"depth":2,"bytes":8,"waiting":[0,0,0,2,0,0,0,0,0,0],"ready":[0,2],"arrived":2,"arrivedBytes":8,"storedBytes":8,"lastSeq":2,"floors":[[],[1688849860263937]],"slots":{"triggering":{"value":{"arming":{"announced":2,"spent":true},"under":{"own":2772510711,"others":147278,"revision":1,"process":68157441},"last":{"at":1799068133287,"cause":"arrival","messageId":"01a2e0d127a70000df02cc46dcca2135","triggerMessageId":"01a2e0d127a700016282edfffed6dc32","queued":{"queueId":20,"seq":2}}}}}}'),
	(1, 70, 1, 1, NULL, false, false, '{"depth":1,"bytes":4,"waiting":[0,0,0,1,0,0,0,0,0,0],"ready":[0,1],"arrived":1,"arrivedBytes":4,"storedBytes":4,"lastSeq":1,"floors":[[],[1688849860263937]],"slots":{"triggering":{"value":{"arming":{"announced":1},"under":{"own":3509098013,"others":147278,"revision":1,"process":72351745},"last":{"at":1799068133341,"cause":"arrival","messageId":"01a2e0d127dc0000ec184b9ed962c7cc","triggerMessageId":"01a2e0d127dd0000b13dd45e995575ce","queued":{"queueId":4,"seq":1}}}}}}'),
	(2, 81, 3, 3, NULL, false, false, '{"depth":3,"bytes":25,"waiting":[0,0,0,3,0,0,0,0,0,0],"ready":[0,3],"arrived":3,"arrivedBytes":25,"storedBytes":25,"lastSeq":3,"floors":[[],[1688849860263937]]}'),
	(2, 77, 1, 0, NULL, false, false, '{}'),
	(2, 78, 1, 0, NULL, false, false, '{}'),
	(2, 79, 1, 0, NULL, false, false, '{}'),
	(2, 80, 1, 0, NULL, false, false, '{}'),
	(1, 82, 12, 3, NULL, false, false, '{"depth":3,"bytes":30,"waiting":[0,0,0,1,0,0,0,0,0,0],"ready":[0,1],"leased":2,"arrived":4,"arrivedBytes":37,"storedBytes":37,"consumed":1,"consumedMs":47,"lastSeq":4,"floors":[[],[1688849860263940]],"waiters":{"-83":9007199254740991},"readAt":1799068133659,"slots":{"stream":{"value":{"id":"stream_fe2b5c46c68b03307bcdb358","channel":83,"numbered":3,"inDoubt":[{"last":3,"spans":[[2,3]]}],"receiver":"z_bPNZs_jXgHf37trFVS1PmTTCOoNKp9LwydtMB-omg"}},"triggering":{"value":{"arming":{"announced":0,"cause":"readerLeft"},"under":{"own":552718475,"others":1931525133,"revision":1,"process":0},"last":{"at":1799068133612,"cause":"arrival","messageId":"01a2e0d128ec0000f804f4c9a5464c5e","triggerMessageId":"01a2e0d128ec0001aacb6c4831cf256b"}}}}}'),
	(2, 84, 4, 0, 1799068193702, false, false, '{"slots":{"positions":{"value":[{"stream":"stream_fe2b5c46c68b03307bcdb358","credential":"cred_47af4166a3ea39995819aa2c","last":3,"refusing":{}}]},"channel":{"value":{"createdVersion":13,"mode":"running","since":1799068133652,"failures":0,"messages":3,"peer":"main","transferredAt":1799068133702},"dueAt":1799068193702}}}'),
	(1, 87, 13, 2, 1799068163789, false, false, '{"depth":2,"bytes":10,"waiting":[0,0,0,2,0,0,0,0,0,0],"ready":[0,2],"arrived":10,"arrivedBytes":50,"storedBytes":40,"deadLettered":8,"lastSeq":10,"floors":[[],[1688849860263945]],"deliveriesDueAt":1799068163789,"readAt":1799068133796}');
INSERT INTO recovery_job VALUES
	(1, 'job_2bbd49b0fecff5dfc36dfb4d', 2, '{"kind":"redrive","by":"first token","origins":null,"criteria":{"origin":"bulk"},"perSecond":1,"lastSeq":9}', 8, true, NULL, '2027-01-04 13:08:53.817+00', NULL);
INSERT INTO rule_version VALUES
	(1, 23, 1, '{"description":"","conditions":[],"action":{"type":"webhook","endpoint":"bill"},"stop":false}', 'first token', '2027-01-04 13:08:50.864+00'),
	(1, 25, 1, '{"description":"","conditions":[],"action":{"type":"webhook","endpoint":"mail"},"stop":false}', 'first token', '2027-01-04 13:08:50.899+00'),
	(1, 27, 1, '{"description":"","conditions":[],"action":{"type":"webhook","endpoint":"reserve"},"stop":false}', 'first token', '2027-01-04 13:08:50.93+00'),
	(1, 29, 1, '{"description":"","conditions":[],"action":{"type":"webhook","endpoint":"ship"},"stop":false}', 'first token', '2027-01-04 13:08:50.955+00'),
	(1, 30, 1, '{"description":"","conditions":[],"action":{"type":"forward","queues":["audit"]},"stop":false}', 'first token', '2027-01-04 13:08:50.975+00'),
	(1, 34, 1, '{"description":"","conditions":[],"action":{"type":"webhook","endpoint":"charge"},"stop":false}', 'first token', '2027-01-04 13:08:51.233+00'),
	(1, 36, 1, '{"description":"","conditions":[],"action":{"type":"webhook","endpoint":"notify"},"stop":false}', 'first token', '2027-01-04 13:08:51.28+00'),
	(1, 37, 1, '{"description":"","conditions":[],"action":{"type":"forward","queues":["receipts"]},"stop":false}', 'first token', '2027-01-04 13:08:51.295+00'),
	(1, 41, 1, '{"description":"","conditions":[],"action":{"type":"webhook","endpoint":"parked"},"stop":false}', 'first token', '2027-01-04 13:08:51.416+00'),
	(1, 45, 1, '{"description":"","conditions":[],"action":{"type":"webhook","endpoint":"grouped"},"stop":false}', 'first token', '2027-01-04 13:08:51.519+00'),
	(1, 49, 1, '{"description":"","conditions":[],"action":{"type":"webhook","endpoint":"serial"},"stop":false}', 'first token', '2027-01-04 13:08:51.632+00'),
	(1, 53, 1, '{"description":"","conditions":[],"action":{"type":"webhook","endpoint":"delayed"},"stop":false}', 'first token', '2027-01-04 13:08:51.808+00'),
	(1, 57, 1, '{"description":"","conditions":["label == \"wanted\""],"action":{"type":"webhook","endpoint":"sorted"},"stop":false}', 'first token', '2027-01-04 13:08:51.885+00'),
	(1, 61, 1, '{"description":"","conditions":[],"action":{"type":"webhook","endpoint":"watched"},"stop":false}', 'first token', '2027-01-04 13:08:52+00'),
	(1, 63, 1, '{"description":"","conditions":[],"action":{"type":"command","initiationQueue":"init","program":"cat","args":[],"timeoutSeconds":300,"retry":{"delaysSeconds":[600,600]}},"stop":false}', 'first token', '2027-01-04 13:08:52.112+00'),
	(1, 72, 1, '{"description":"","conditions":[],"action":{"type":"webhook","endpoint":"credit"},"stop":false}', 'first token', '2027-01-04 13:08:53.398+00'),
	(1, 74, 1, '{"description":"","conditions":[],"action":{"type":"webhook","endpoint":"refund"},"stop":false}', 'first token', '2027-01-04 13:08:53.424+00');
INSERT INTO secret_check VALUES
	(1, 'fX4a1SQfx1G8mmgcnr-aKI0o4LxkKG6iF1KTzLKKSbs');
INSERT INTO tenant VALUES
	(2, 'depot', 14, false, false, '{}', 0, '2027-01-04 13:08:50.265+00'),
	(1, 'shop', 75, false, false, '{}', 0, '2027-01-04 13:08:48.916+00');
INSERT INTO token VALUES
	('tok_6dcb1f1db9c531657b9ef88b', 1, 'first token', 'QpmNbhYFlYRGZYaf-OMBloYHPkXoIxK-l74wJ70fSjs', 'aKbI', '[{"queues": "*", "permissions": ["send", "peek", "receive", "manage"]}]', 'operator', '2027-01-04 13:08:49.017+00', NULL, '2027-01-04 13:08:50.552+00'),
	('tok_8c51a7bca2e10e8bfcc17af8', 2, 'first token', 'tAvmbZ-KrIQavlHAul3uQnYfM-Wx6nsklgKRbzUPdCQ', 'xjnk', '[{"queues": "*", "permissions": ["send", "peek", "receive", "manage"]}]', 'operator', '2027-01-04 13:08:50.417+00', NULL, '2027-01-04 13:08:53.496+00');
SELECT pg_catalog.setval('alert_notification_id_seq', 1, false);
SELECT pg_catalog.setval('audit_entry_id_seq', 90, true);
SELECT pg_catalog.setval('definition_id_seq', 87, true);
SELECT pg_catalog.setval('event_id_seq', 67, true);
SELECT pg_catalog.setval('tenant_id_seq', 2, true);
ALTER TABLE ONLY pgboss.bam
    ADD CONSTRAINT bam_pkey PRIMARY KEY (id);
ALTER TABLE ONLY pgboss.instance
    ADD CONSTRAINT instance_pkey PRIMARY KEY (id);
ALTER TABLE ONLY pgboss.job
    ADD CONSTRAINT job_pkey PRIMARY KEY (name, id);
ALTER TABLE ONLY pgboss.job_common
    ADD CONSTRAINT job_common_pkey PRIMARY KEY (name, id);
ALTER TABLE ONLY pgboss.job_dependency
    ADD CONSTRAINT job_dependency_pkey PRIMARY KEY (child_name, child_id, parent_name, parent_id);
ALTER TABLE ONLY pgboss.queue
    ADD CONSTRAINT queue_pkey PRIMARY KEY (name);
ALTER TABLE ONLY pgboss.queue_stats
    ADD CONSTRAINT queue_stats_pkey PRIMARY KEY (id, captured_on);
ALTER TABLE ONLY pgboss.queue_stats_20270104
    ADD CONSTRAINT queue_stats_20270104_pkey PRIMARY KEY (id, captured_on);
ALTER TABLE ONLY pgboss.queue_stats_20270105
    ADD CONSTRAINT queue_stats_20270105_pkey PRIMARY KEY (id, captured_on);
ALTER TABLE ONLY pgboss.schedule
    ADD CONSTRAINT schedule_pkey PRIMARY KEY (name, key);
ALTER TABLE ONLY pgboss.subscription
    ADD CONSTRAINT subscription_pkey PRIMARY KEY (event, name);
ALTER TABLE ONLY pgboss.version
    ADD CONSTRAINT version_pkey PRIMARY KEY (version);
ALTER TABLE ONLY pgboss.warning
    ADD CONSTRAINT warning_pkey PRIMARY KEY (id);
ALTER TABLE ONLY _prisma_migrations
    ADD CONSTRAINT _prisma_migrations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY alert_incident
    ADD CONSTRAINT alert_incident_pkey PRIMARY KEY (tenant_id, alert_id, subject_id);
ALTER TABLE ONLY alert_notification
    ADD CONSTRAINT alert_notification_pkey PRIMARY KEY (id);
ALTER TABLE ONLY attempt_count
    ADD CONSTRAINT attempt_count_pkey PRIMARY KEY (key);
ALTER TABLE ONLY audit_entry
    ADD CONSTRAINT audit_entry_pkey PRIMARY KEY (tenant_id, id);
ALTER TABLE ONLY credential
    ADD CONSTRAINT credential_pkey PRIMARY KEY (id);
ALTER TABLE ONLY definition
    ADD CONSTRAINT definition_pkey PRIMARY KEY (id);
ALTER TABLE ONLY delivery
    ADD CONSTRAINT delivery_pkey PRIMARY KEY (tenant_id, queue_id, seq, side);
ALTER TABLE ONLY endpoint_state
    ADD CONSTRAINT endpoint_state_pkey PRIMARY KEY (endpoint_id);
ALTER TABLE ONLY event
    ADD CONSTRAINT event_pkey PRIMARY KEY (tenant_id, message_id, id);
ALTER TABLE ONLY gauge
    ADD CONSTRAINT gauge_pkey PRIMARY KEY (tenant_id, subject_id);
ALTER TABLE ONLY idempotency_key
    ADD CONSTRAINT idempotency_key_pkey PRIMARY KEY (tenant_id, queue_id, key);
ALTER TABLE ONLY inbox
    ADD CONSTRAINT inbox_pkey PRIMARY KEY (endpoint_id);
ALTER TABLE ONLY inbox_request
    ADD CONSTRAINT inbox_request_pkey PRIMARY KEY (tenant_id, endpoint_id, place);
ALTER TABLE ONLY link
    ADD CONSTRAINT link_pkey PRIMARY KEY (id);
ALTER TABLE ONLY membership
    ADD CONSTRAINT membership_pkey PRIMARY KEY (tenant_id, person_id);
ALTER TABLE ONLY message
    ADD CONSTRAINT message_pkey PRIMARY KEY (tenant_id, id);
ALTER TABLE ONLY person
    ADD CONSTRAINT person_pkey PRIMARY KEY (id);
ALTER TABLE ONLY queue_state
    ADD CONSTRAINT queue_state_pkey PRIMARY KEY (tenant_id, id);
ALTER TABLE ONLY recovery_job
    ADD CONSTRAINT recovery_job_pkey PRIMARY KEY (tenant_id, id);
ALTER TABLE ONLY retention_hold
    ADD CONSTRAINT retention_hold_pkey PRIMARY KEY (tenant_id, message_id);
ALTER TABLE ONLY retention_mark
    ADD CONSTRAINT retention_mark_pkey PRIMARY KEY (tenant_id, queue_id);
ALTER TABLE ONLY rule_version
    ADD CONSTRAINT rule_version_pkey PRIMARY KEY (tenant_id, rule_id, version);
ALTER TABLE ONLY sample
    ADD CONSTRAINT sample_pkey PRIMARY KEY (tenant_id, subject_id, step_seconds, at);
ALTER TABLE ONLY secret_check
    ADD CONSTRAINT secret_check_pkey PRIMARY KEY (id);
ALTER TABLE ONLY session
    ADD CONSTRAINT session_pkey PRIMARY KEY (id);
ALTER TABLE ONLY tenant
    ADD CONSTRAINT tenant_pkey PRIMARY KEY (id);
ALTER TABLE ONLY token
    ADD CONSTRAINT token_pkey PRIMARY KEY (id);
ALTER TABLE ONLY two_factor
    ADD CONSTRAINT two_factor_pkey PRIMARY KEY (id);
ALTER TABLE ONLY verification
    ADD CONSTRAINT verification_pkey PRIMARY KEY (id);
CREATE UNIQUE INDEX job_common_i1 ON pgboss.job_common USING btree (name, COALESCE(singleton_key, ''::text)) WHERE ((state = 'created'::pgboss.job_state) AND (policy = 'short'::text));
CREATE INDEX job_common_i10 ON pgboss.job_common USING btree (name, singleton_key, state DESC, created_on, id) INCLUDE (start_after) WHERE ((state < 'active'::pgboss.job_state) AND (NOT blocked) AND (policy = 'key_strict_fifo'::text));
CREATE INDEX job_common_i11 ON pgboss.job_common USING btree (name, priority DESC, created_on, start_after) WHERE ((state < 'active'::pgboss.job_state) AND (NOT blocked));
CREATE INDEX job_common_i12 ON pgboss.job_common USING btree (source_root_id) WHERE (source_root_id IS NOT NULL);
CREATE UNIQUE INDEX job_common_i13 ON pgboss.job_common USING btree (name, singleton_key) WHERE ((state = 'created'::pgboss.job_state) AND upsert_by_key);
CREATE INDEX job_common_i14 ON pgboss.job_common USING btree (name, state, blocked, start_after) WHERE (state = ANY (ARRAY['created'::pgboss.job_state, 'retry'::pgboss.job_state, 'active'::pgboss.job_state, 'failed'::pgboss.job_state]));
CREATE INDEX job_common_i15 ON pgboss.job_common USING btree (name, created_on);
CREATE INDEX job_common_i16 ON pgboss.job_common USING btree (name, completed_on) WHERE (completed_on IS NOT NULL);
CREATE INDEX job_common_i17 ON pgboss.job_common USING btree (name, singleton_key, created_on) WHERE ((state < 'active'::pgboss.job_state) AND (singleton_key IS NOT NULL));
CREATE UNIQUE INDEX job_common_i2 ON pgboss.job_common USING btree (name, COALESCE(singleton_key, ''::text)) WHERE ((state = 'active'::pgboss.job_state) AND (policy = 'singleton'::text));
CREATE UNIQUE INDEX job_common_i3 ON pgboss.job_common USING btree (name, state, COALESCE(singleton_key, ''::text)) WHERE ((state <= 'active'::pgboss.job_state) AND (policy = 'stately'::text));
CREATE UNIQUE INDEX job_common_i4 ON pgboss.job_common USING btree (name, singleton_on, COALESCE(singleton_key, ''::text)) WHERE ((state <> 'cancelled'::pgboss.job_state) AND (singleton_on IS NOT NULL));
CREATE UNIQUE INDEX job_common_i6 ON pgboss.job_common USING btree (name, COALESCE(singleton_key, ''::text)) WHERE ((state <= 'active'::pgboss.job_state) AND (policy = 'exclusive'::text));
CREATE INDEX job_common_i7 ON pgboss.job_common USING btree (name, group_id) WHERE ((state = 'active'::pgboss.job_state) AND (group_id IS NOT NULL));
CREATE UNIQUE INDEX job_common_i8 ON pgboss.job_common USING btree (name, singleton_key) WHERE ((state = ANY (ARRAY['active'::pgboss.job_state, 'retry'::pgboss.job_state, 'failed'::pgboss.job_state])) AND (policy = 'key_strict_fifo'::text));
CREATE INDEX job_common_i9 ON pgboss.job_common USING btree (name, id) WHERE (blocking AND (state = 'completed'::pgboss.job_state));
CREATE INDEX job_dep_parent_idx ON pgboss.job_dependency USING btree (parent_name, parent_id);
CREATE INDEX queue_stats_i1 ON ONLY pgboss.queue_stats USING btree (name, captured_on DESC) INCLUDE (deferred_count, queued_count, ready_count, active_count, failed_count, total_count);
CREATE INDEX queue_stats_20270104_name_captured_on_deferred_count_queued_idx ON pgboss.queue_stats_20270104 USING btree (name, captured_on DESC) INCLUDE (deferred_count, queued_count, ready_count, active_count, failed_count, total_count);
CREATE INDEX queue_stats_20270105_name_captured_on_deferred_count_queued_idx ON pgboss.queue_stats_20270105 USING btree (name, captured_on DESC) INCLUDE (deferred_count, queued_count, ready_count, active_count, failed_count, total_count);
CREATE INDEX warning_i1 ON pgboss.warning USING btree (created_on DESC);
CREATE INDEX alert_notification_alert_id_via_recipient_id_idx ON alert_notification USING btree (alert_id, via, recipient, id) WHERE (due_at IS NOT NULL);
CREATE INDEX alert_notification_tenant_id_alert_id_id_idx ON alert_notification USING btree (tenant_id, alert_id, id);
CREATE INDEX credential_person_id_idx ON credential USING btree (person_id);
CREATE UNIQUE INDEX definition_tenant_id_kind_manager_name_key ON definition USING btree (tenant_id, kind, manager, name);
CREATE INDEX definition_tenant_id_version_idx ON definition USING btree (tenant_id, version);
CREATE INDEX delivery_message_id_idx ON delivery USING btree (message_id);
CREATE INDEX delivery_tenant_id_queue_id_due_at_idx ON delivery USING btree (tenant_id, queue_id, due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX delivery_tenant_id_queue_id_parked_on_seq_idx ON delivery USING btree (tenant_id, queue_id, parked_on, seq) WHERE (parked_on IS NOT NULL);
CREATE INDEX delivery_tenant_id_queue_id_side_group_key_state_seq_idx ON delivery USING btree (tenant_id, queue_id, side, group_key, state, seq) WHERE (group_key IS NOT NULL);
CREATE INDEX delivery_tenant_id_queue_id_side_place_idx ON delivery USING btree (tenant_id, queue_id, side, place) WHERE (place IS NOT NULL);
CREATE INDEX endpoint_state_tenant_id_idx ON endpoint_state USING btree (tenant_id);
CREATE INDEX event_tenant_id_queue_id_at_id_idx ON event USING btree (tenant_id, queue_id, at, id) WHERE ended;
CREATE INDEX idempotency_key_expires_at_idx ON idempotency_key USING btree (expires_at);
CREATE UNIQUE INDEX link_digest_key ON link USING btree (digest);
CREATE INDEX link_tenant_id_idx ON link USING btree (tenant_id);
CREATE INDEX membership_person_id_idx ON membership USING btree (person_id);
CREATE INDEX message_tenant_id_correlation_id_id_idx ON message USING btree (tenant_id, correlation_id, id) WHERE (correlation_id IS NOT NULL);
CREATE INDEX message_tenant_id_group_key_id_idx ON message USING btree (tenant_id, group_key, id) WHERE (group_key IS NOT NULL);
CREATE INDEX message_tenant_id_label_id_idx ON message USING btree (tenant_id, label, id) WHERE (label IS NOT NULL);
CREATE UNIQUE INDEX person_email_key ON person USING btree (email);
CREATE INDEX recovery_job_tenant_id_created_at_idx ON recovery_job USING btree (tenant_id, created_at);
CREATE INDEX retention_hold_tenant_id_due_at_idx ON retention_hold USING btree (tenant_id, due_at);
CREATE INDEX rule_version_rule_id_idx ON rule_version USING btree (rule_id);
CREATE INDEX session_person_id_idx ON session USING btree (person_id);
CREATE UNIQUE INDEX session_token_key ON session USING btree (token);
CREATE UNIQUE INDEX tenant_name_key ON tenant USING btree (name);
CREATE UNIQUE INDEX token_digest_key ON token USING btree (digest);
CREATE INDEX token_tenant_id_idx ON token USING btree (tenant_id);
CREATE INDEX two_factor_person_id_idx ON two_factor USING btree (person_id);
CREATE INDEX verification_identifier_idx ON verification USING btree (identifier);
ALTER INDEX pgboss.job_pkey ATTACH PARTITION pgboss.job_common_pkey;
ALTER INDEX pgboss.queue_stats_i1 ATTACH PARTITION pgboss.queue_stats_20270104_name_captured_on_deferred_count_queued_idx;
ALTER INDEX pgboss.queue_stats_pkey ATTACH PARTITION pgboss.queue_stats_20270104_pkey;
ALTER INDEX pgboss.queue_stats_i1 ATTACH PARTITION pgboss.queue_stats_20270105_name_captured_on_deferred_count_queued_idx;
ALTER INDEX pgboss.queue_stats_pkey ATTACH PARTITION pgboss.queue_stats_20270105_pkey;
ALTER TABLE ONLY pgboss.job_common
    ADD CONSTRAINT dlq_fkey FOREIGN KEY (dead_letter) REFERENCES pgboss.queue(name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY pgboss.job_common
    ADD CONSTRAINT q_fkey FOREIGN KEY (name) REFERENCES pgboss.queue(name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY pgboss.queue
    ADD CONSTRAINT queue_dead_letter_fkey FOREIGN KEY (dead_letter) REFERENCES pgboss.queue(name);
ALTER TABLE ONLY pgboss.schedule
    ADD CONSTRAINT schedule_name_fkey FOREIGN KEY (name) REFERENCES pgboss.queue(name) ON DELETE CASCADE;
ALTER TABLE ONLY pgboss.subscription
    ADD CONSTRAINT subscription_name_fkey FOREIGN KEY (name) REFERENCES pgboss.queue(name) ON DELETE CASCADE;
ALTER TABLE ONLY audit_entry
    ADD CONSTRAINT audit_entry_tenant_id_fkey FOREIGN KEY (tenant_id) REFERENCES tenant(id) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY credential
    ADD CONSTRAINT credential_person_id_fkey FOREIGN KEY (person_id) REFERENCES person(id) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY definition
    ADD CONSTRAINT definition_tenant_id_fkey FOREIGN KEY (tenant_id) REFERENCES tenant(id) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY link
    ADD CONSTRAINT link_tenant_id_fkey FOREIGN KEY (tenant_id) REFERENCES tenant(id) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY membership
    ADD CONSTRAINT membership_person_id_fkey FOREIGN KEY (person_id) REFERENCES person(id) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY membership
    ADD CONSTRAINT membership_tenant_id_fkey FOREIGN KEY (tenant_id) REFERENCES tenant(id) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY rule_version
    ADD CONSTRAINT rule_version_rule_id_fkey FOREIGN KEY (rule_id) REFERENCES definition(id) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY session
    ADD CONSTRAINT session_person_id_fkey FOREIGN KEY (person_id) REFERENCES person(id) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY token
    ADD CONSTRAINT token_tenant_id_fkey FOREIGN KEY (tenant_id) REFERENCES tenant(id) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY two_factor
    ADD CONSTRAINT two_factor_person_id_fkey FOREIGN KEY (person_id) REFERENCES person(id) ON UPDATE CASCADE ON DELETE CASCADE;
