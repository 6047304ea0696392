import { useSearchParams } from "next/navigation";

type UrlState<Key extends string> = Record<Key, string>;
type SetUrlState<Key extends string> = (changes: Partial<UrlState<Key>>, history?: "push" | "replace") => void;

/** Filters and selection, kept in the query string. A value equal to its default is left out of the URL. */
export function useUrlState<Key extends string>(defaults: UrlState<Key>): [UrlState<Key>, SetUrlState<Key>] {
  const params = useSearchParams();
  const keys = Object.keys(defaults) as Key[];
  const state = { ...defaults };
  for (const key of keys) state[key] = params.get(key) ?? defaults[key];

  const setState: SetUrlState<Key> = (changes, history = "replace") => {
    const url = new URL(location.href);
    for (const key of keys.filter((key) => key in changes)) {
      const value = changes[key];
      if (value === undefined || value === defaults[key]) url.searchParams.delete(key);
      else url.searchParams.set(key, value);
    }
    // Next follows the History API without asking the server for the page again.
    window.history[`${history}State`](null, "", url);
  };
  return [state, setState];
}
