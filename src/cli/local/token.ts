import { randomBytes } from "node:crypto";

export const generateToken = (): string => randomBytes(24).toString("base64url");

/** The token is in the fragment, which a browser sends to no server. */
export const buildLoginLink = (url: string, token: string): string => `${url}/login#token=${encodeURIComponent(token)}`;
