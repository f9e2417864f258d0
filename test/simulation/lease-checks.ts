const TRIALS = `
  SELECT id, lease, outcome, json_array(outcome, reason, ended_at) AS ending,
    (SELECT group_concat(body) FROM turns WHERE trial_id = id) AS turns
  FROM trials WHERE leases > 0 OR outcome NOT NULL`;

/** Wraps `db` to check every write against the leases. Appends each violation to `observed.violations`. */
export function withLeaseChecks(db, observed) {
  const lastStates = new Map();
  const holders = new Map();

  function checkTrial(trial, caller) {
    const before = lastStates.get(trial.id);
    const holder = holders.get(trial.id);
    lastStates.set(trial.id, trial);
    if (before?.outcome && before.ending !== trial.ending) observed.violations.push(`${trial.id} ended twice`);
    if (trial.lease && trial.lease !== before?.lease) {
      holders.set(trial.id, caller);
      // The former holder's delayed writes now arrive while another consumer holds the lease.
      holder?.reconnect();
    } else if (before && holder !== caller && (before.lease !== trial.lease || before.turns !== trial.turns)) {
      observed.violations.push(`${trial.id} was written without its lease`);
    }
  }

  return {
    batch(statements, caller) {
      const [{ live }] = db.rows("SELECT count(*) AS live FROM trials WHERE lease_until > ?", Date.now());
      if (observed.open > live) observed.violations.push("a call to the bot outlived its lease");
      const results = db.batch(statements);
      if (statements.some(({ text }) => /UPDATE trials|INTO turns/.test(text)))
        for (const trial of db.rows(TRIALS)) checkTrial(trial, caller);
      return results;
    },
  };
}
