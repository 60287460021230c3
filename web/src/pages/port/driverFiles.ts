import type { PickedFile } from "../../lib/files";

const SOURCE =
  /\.(?:[chS]|inc|mk|mak|conf|in)$|(?:^|\/)(?:(?:Makefile|Kbuild|Kconfig|configure)[^/]*|prequel\.toml)$/;
const BY_PRODUCT = /(?:^|\/)\.|\.mod\.c$/;

/**
 * The sources among the picked files, relative to the driver's folder, since that is where the
 * patch is applied.
 */
export function driverFiles(files: PickedFile[]): PickedFile[] {
  const start = folderOf(files).length;
  return files
    .map(({ path, file }) => ({ path: path.slice(start), file }))
    .filter(({ path }) => SOURCE.test(path) && !BY_PRODUCT.test(path));
}

/** The name of the folder that was picked, or else of the first source. */
export function driverName(files: PickedFile[]): string {
  const sources = driverFiles(files).map(({ path }) => path);
  return folderOf(files).slice(0, -1) || (sources.find((path) => path.endsWith(".c")) ?? "");
}

/** The folder that holds all the files, with its slash. Empty if there is none. */
function folderOf(files: PickedFile[]): string {
  const folder = /^[^/]+\//.exec(files[0]?.path ?? "")?.[0] ?? "";
  return files.every(({ path }) => path.startsWith(folder)) ? folder : "";
}
