/**
 * What follows "Basic " in the request for a token. oauth4webapi would also escape - _ . and ~, which are in most ids
 * and secrets, and many servers do not undo any escapes.
 */
export function basicCredentials(clientId: string, secret: string): string {
  return btoa(`${encodeURIComponent(clientId)}:${encodeURIComponent(secret)}`);
}
