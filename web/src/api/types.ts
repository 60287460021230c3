/** Short names for the server's models. `npm run schema` generates them. */

export type * from "../../generated/schema";
