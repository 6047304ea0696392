/**
 * Cypress's proxy takes `frame-ancestors` and `X-Frame-Options` out of every answer. Chromium is told to reach this
 * name, which is loopback, without the proxy, so a page that is loaded from it keeps its headers.
 */
export const UNPROXIED_HOST = "unproxied.localhost";
