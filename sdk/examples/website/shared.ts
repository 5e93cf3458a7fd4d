// What the backend and the browser both use. `npm run types` makes build/api.d.ts from the OpenAPI document.
import type { components } from "./build/api";

export type { paths } from "./build/api";
export type Api = components["schemas"];

/** The backend's answer to `POST /session`. */
export type Session = { url: string; token: string | null; player_id: string; club_id: string; pool_id: string };

type Answer<T> = { data: NoInfer<T>; error?: never } | { data?: T; error: Api["Problem"] };

/** Returns a call's answer, or throws its problem. */
export async function ok<T>(call: Promise<Answer<T>>): Promise<T> {
  const answer = await call;
  if (answer.error) throw new Error(answer.error.detail);
  return answer.data;
}
