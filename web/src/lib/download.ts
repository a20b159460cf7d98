/** Saves `content` under a name made safe for any file system. */
export function download(name: string, content: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = name.replace(/[^\p{L}\p{N}._-]+/gu, "-").replace(/^[.-]+/, "");
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
