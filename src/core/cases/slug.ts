/** Returns up to 50 lower-case letters, digits and hyphens, for an id or a file name. */
export const toSlug = (text: string): string =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replaceAll("ı", "i")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize()
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .replace(/^(.{20,50})-.*|^(.{50}).+/u, (match, words, truncated) =>
      match.length > 50 ? (words ?? truncated) : match,
    )
    .replace(/^-|-$/g, "");
