/** What an object's `etag` is made of. Only the dashboard looks inside one: to other clients it is opaque. */
export interface EtagParts {
  /** The tenant's settings version at which the object was made. It tells a remade object from the first. */
  created: number;
  revision: number;
  /** A restore or a failover can make a revision come round again, but not at the same time. */
  updatedAt: number;
  /** Changes when the object's secrets do. It is taken from their encrypted form, so it says nothing about them. */
  secrets: number;
}

export function writeEtag({ created, revision, updatedAt, secrets }: EtagParts): string {
  return [created, revision, updatedAt, secrets].map((part) => part.toString(36)).join("-");
}

export function readEtag(etag: string): EtagParts {
  const [created = 0, revision = 0, updatedAt = 0, secrets = 0] = etag
    .split("-")
    .map((part) => Number.parseInt(part, 36));
  return { created, revision, updatedAt, secrets };
}
