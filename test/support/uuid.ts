/** A seeded `Runtime.uuid`. A run's seed comes from its uuid, so this also fixes its sample. */
export const createUuidSource = (random) => () =>
  Array.from({ length: 32 }, () => Math.floor(random() * 16).toString(16)).join("");
