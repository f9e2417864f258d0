/** The one "today" that a run's questions, checks and judge share. */
export interface Anchor {
  /** The local date, as ISO. */
  date: string;
  locale: string;
  timezone: string;
}

export const createAnchor = (now: number, { locale, timezone }: Omit<Anchor, "date">): Anchor => ({
  date: Temporal.Instant.fromEpochMilliseconds(now).toZonedDateTimeISO(timezone).toPlainDate().toString(),
  locale,
  timezone,
});
