/** Numbers, dates and ids as people read them. */

const integers = new Intl.NumberFormat("en");

/** Orders text with its numbers by value, so that 2.9 comes before 2.10. */
export const collator = new Intl.Collator("en", { numeric: true });

export function formatCount(count: number): string {
  return integers.format(count);
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatPercent(ratio: number, decimals = 0): string {
  return `${(ratio * 100).toFixed(decimals)}%`;
}

export function formatBytes(bytes: number): string {
  const megabytes = bytes / 2 ** 20;
  return megabytes >= 1 ? `${Number(megabytes.toFixed(1))} MB` : `${Math.ceil(bytes / 1024)} KB`;
}

/** Twelve digits, as kernel commit messages cite them. */
export function shortId(id: string): string {
  return id.slice(0, 12);
}

export function formatDate(secondsSince1970: number): string {
  const date = new Date(secondsSince1970 * 1000);
  // A commit can claim any date at all.
  return Number.isNaN(date.getTime()) ? "no date" : date.toISOString().slice(0, 10);
}

/** To the minute, in the reader's own time zone. */
export function formatTime(time: Date): string {
  const local = new Date(time.getTime() - time.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 16).replace("T", " ");
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** `spi_driver.suspend` for a member, and the name alone for anything else. */
export function qualified(container: string | null, name: string): string {
  return container ? `${container}.${name}` : name;
}
