-- Fills told.receipts of each firing alert from its deliveries. A notifier has accepted the alert where one of them
-- was sent, or where all were pruned.
UPDATE alerts SET body = json_insert(body, '$.told.receipts', json((
  SELECT json_group_object(recipient.value, json_object('onCall', alerts.body -> '$.told.onCall'))
  FROM json_each(alerts.body, '$.told.notifiers') AS recipient
  WHERE coalesce((
    SELECT max(deliveries.state = 'sent')
    FROM deliveries, json_each(deliveries.body, '$.events') AS event
    WHERE deliveries.notifier = recipient.value AND coalesce(deliveries.suite, '') = alerts.suite
      AND event.value ->> '$.alert.id' = alerts.id
      AND event.value ->> '$.alert.onCall' = alerts.body ->> '$.told.onCall'), 1))))
WHERE state = 'firing';

-- The tick reads the firing alerts of the target-level kinds without reading the others.
CREATE INDEX alerts_firing_kind ON alerts (kind) WHERE state = 'firing';
