/** Why a file cannot be read, in words for whoever wrote it. */
export class FileError extends Error {
  constructor(cause: string, line?: number) {
    super(line === undefined ? cause : `Line ${line}: ${cause}`);
  }
}
