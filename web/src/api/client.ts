/** The typed HTTP client, with the token and one kind of error. */

import createClient from "openapi-fetch";
import { recall } from "../lib/storage";

import type { paths, Refusal } from "./types";

export const api = createClient<paths>();

api.use({
  onRequest({ request }) {
    const token = recall("token");
    if (token) request.headers.set("Authorization", `Bearer ${token}`);
  },
  onError({ request }) {
    if (request.signal.aborted) return undefined;
    return new Error("The server does not answer. Check that “prequel serve” is still running.");
  },
});

export class Refused extends Error {
  constructor(
    readonly code: Refusal["code"],
    message: string,
  ) {
    super(message);
  }
}

export function isRefusal(error: unknown, code: Refusal["code"]): boolean {
  return error instanceof Refused && error.code === code;
}

/** The body of a successful response. Any other is thrown as a `Refused`. */
export async function answerTo<Data>(
  call: Promise<{ data?: Data; error?: Partial<Refusal>; response: Response }>,
): Promise<Data> {
  const { data, error, response } = await call;
  if (response.ok) return data as Data;
  // A proxy in front of the server answers in a shape of its own.
  const message = error?.message ?? `The server answered with status ${response.status}.`;
  throw new Refused(error?.code ?? "internal", message);
}
