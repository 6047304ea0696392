-- A sender now starts whenever it has work. Have the sweep look at the transmission queues where messages already wait.
UPDATE queue_state s SET revision = s.revision + 1, due_at = 0
FROM definition d
WHERE d.id = s.id AND d.kind = 'queue' AND d.settings->>'type' = 'transmission' AND s.depth > 0;
