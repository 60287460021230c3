import type { PickedFile } from "../../lib/files";

const SOURCE =
  /\.(?:[chS]|inc|mk|mak|conf|in)$|(?:^|\/)(?:(?:Makefile|Kbuild|Kconfig|configure)[^/]*|prequel\.toml)$/;
const BY_PRODUCT = /(?:^|\/)\.|\.mod\.c$/;

/**
 * The sources among the picked files, relative to the driver's folder, since that is where the
 * patch is applied.
 */
export function driverFiles(files: PickedFile[]): PickedFile[] {
  const folder = /^[^/]+\//.exec(files[0]?.path ?? "")?.[0] ?? "";
  const start = files.every(({ path }) => path.startsWith(folder)) ? folder.length : 0;
  return files
    .map(({ path, file }) => ({ path: path.slice(start), file }))
    .filter(({ path }) => SOURCE.test(path) && !BY_PRODUCT.test(path));
}
