// Where this page is: under which path, and whether inside another site.

/** Such as `/` or `/cards/`. */
export const root = new URL("../..", import.meta.url).pathname;

export const isEmbedded = new URLSearchParams(location.search).has("embed") || window.parent !== window;
