// Where this page is: under which path, and whether inside another site.

/** The server's path is `/` or `/cards/`, say. */
export const root = new URL("../..", import.meta.url).pathname;

/** Other people reach the server at this address. */
export const publicUrl = document.querySelector("meta[name=public-url]").content || location.origin + root.slice(0, -1);

export const isEmbedded = new URLSearchParams(location.search).has("embed") || window.parent !== window;
