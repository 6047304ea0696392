/** The last line of a dry run. `command` is the one that does it for real. */
export function previewLines(command: string, preview: string | undefined): string[] {
  return preview ? [`To do this and no more, ${command} with --preview ${preview}`] : [];
}
