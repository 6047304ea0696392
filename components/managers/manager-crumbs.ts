/** The way back from an object to its list, and to that list for its manager alone. */
export function managerCrumbs(label: string, list: string, manager: string): { label: string; href: string }[] {
  return [
    { label, href: list },
    { label: manager, href: `${list}?${new URLSearchParams({ manager })}` },
  ];
}
