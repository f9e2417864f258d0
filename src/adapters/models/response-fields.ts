// Fields of a model's response. A value of another type counts as absent.
import * as z from "zod";

export const optionalText = z.string().optional().catch(undefined);
export const tokenCount = z.int().nonnegative().optional().catch(undefined);
