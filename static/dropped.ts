// Walks the folders of a drop, which the browser hands over only by callbacks. app/src/state/picked.rs calls it.

type Found = [path: string, file: File];

/** Stops once it has found more than `most`. */
export async function droppedFiles(
  transfer: DataTransfer,
  skipsFolder: (path: string) => boolean,
  most: number,
): Promise<Found[]> {
  // Taken at once, since the items are gone after the first wait.
  const items = [...transfer.items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()] as const);
  const found: Found[] = [];
  const walk = async (entry: FileSystemEntry, path: string): Promise<void> => {
    if (entry.isFile) {
      found.push([path, await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends))]);
    } else if (!skipsFolder(path)) {
      const reader = (entry as FileSystemDirectoryEntry).createReader();
      const more = (): Promise<FileSystemEntry[]> => new Promise((...ends) => reader.readEntries(...ends));
      for (let entries = await more(); entries.length && found.length <= most; entries = await more()) {
        await Promise.all(entries.map((inner) => walk(inner, `${path}/${inner.name}`)));
      }
    }
  };
  for (const [entry, file] of items) {
    if (entry?.isDirectory) await walk(entry, entry.name);
    else if (file) found.push([file.name, file]);
  }
  return found;
}
