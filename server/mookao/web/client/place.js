// Where this page is: under which path, and whether inside another site.

/** Such as `/` or `/cards/`. */
export const root = new URL("../..", import.meta.url).pathname;

/** Where other people reach it. */
export const publicUrl = document.querySelector("meta[name=public-url]").content || location.origin + root.slice(0, -1);

export const isEmbedded = new URLSearchParams(location.search).has("embed") || window.parent !== window;
