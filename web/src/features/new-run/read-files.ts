import { type InputFile, isClutter, kindOf, withSpecs } from "./inputs";

const MOST_COPIED_BYTES = 16_000_000;

async function toInput(file: File, name: string): Promise<InputFile> {
  const kind = kindOf(name);
  // A browser refuses to send a file that changed on disk after it was chosen.
  const copied = kind !== "ignored" && file.size <= MOST_COPIED_BYTES;
  const content = copied ? new Blob([await file.arrayBuffer()]) : file;
  return { name, kind, content, stamp: `${file.size} ${file.lastModified}` };
}

export async function readChosen(files: Iterable<File>): Promise<InputFile[]> {
  const kept = [...files].filter((file) => !isClutter(file.webkitRelativePath));
  const read = kept.map((file) => toInput(file, file.webkitRelativePath || file.name));
  return withSpecs(await Promise.all(read));
}

export async function readDropped(transfer: DataTransfer): Promise<InputFile[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (entries.length === 0) return readChosen(transfer.files);
  return withSpecs((await Promise.all(entries.map(readEntry))).flat());
}

async function readEntry(entry: FileSystemEntry): Promise<InputFile[]> {
  const path = entry.fullPath.slice(1);
  if (isClutter(entry.isFile ? path : `${path}/`)) return [];
  if (entry.isFile) {
    const file = await new Promise<File>((...settle) =>
      (entry as FileSystemFileEntry).file(...settle),
    );
    return [await toInput(file, path)];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: InputFile[] = [];
  for (;;) {
    // A folder is read in batches, and an empty one is its end.
    const batch = await new Promise<FileSystemEntry[]>((...settle) =>
      reader.readEntries(...settle),
    );
    if (batch.length === 0) return files;
    files.push(...(await Promise.all(batch.map(readEntry))).flat());
  }
}
