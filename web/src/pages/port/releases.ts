/** The release that a kernel such as `6.1.0-18-amd64` or `linux-2.6.32` was made from. */
export function releaseOf(kernel: string, tags: string[]): string | undefined {
  if (tags.includes(kernel)) return kernel;
  const [whole, series] = /(\d+\.\d+)(?:\.\d+)?/.exec(kernel) ?? [];
  const tagOf = (number?: string) => tags.find((tag) => tag.replace(/^v/, "") === number);
  return tagOf(whole) ?? tagOf(series);
}
