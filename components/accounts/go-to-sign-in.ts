import { paths } from "../shell/paths.ts";

let gone = false;

/**
 * A full page load, so that nothing cached for the last person is left for the next. It is tried once: every poll
 * fails without a session, and somebody with unsaved input would be asked about it each time.
 */
export function goToSignIn(...where: Parameters<typeof paths.signIn>): void {
  if (gone) return;
  gone = true;
  location.replace(paths.signIn(...where));
}
