import * as z from "zod";

/** The name of a suite, case or tag in a request. A suite is named after its file, whose name has at most 255 bytes. */
export const nameInputSchema = z.string().max(255);
