/** For each entry, what is wrong if an earlier one has its name. As in HTTP, case makes no difference. */
export function repeatedNames(entries: [string, string][], noun: string): (string | undefined)[] {
  const names = entries.map(([name]) => name.trim().toLowerCase());
  return entries.map(([name], index) => {
    const first = names.indexOf(names[index] ?? "");
    if (name === "" || first === index) return undefined;
    return `"${name}" is already the name of ${noun} ${first + 1}. Give it once, with all its values.`;
  });
}
