// URLs that work from the command line and under `mihenk dev`, but not from a Worker on Cloudflare.
import type { Project } from "../config/project.ts";
import type { TargetConfig } from "../config/target.ts";
import { SECRET_REFERENCE } from "../secrets/credentials.ts";
import { listSecretNames } from "../secrets/secrets.ts";
import { listSourceUrls } from "./source-urls.ts";

type Address = [key: string, url: string | undefined];

/** `hostname` is from a parsed `URL`, which normalizes every spelling of an IP address. */
export const isLoopbackHost = (hostname: string): boolean =>
  /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(hostname);

const isIpAddress = (hostname: string): boolean => /^(\d+(\.\d+){3}|\[.*\])$/.test(hostname);

function listTargetAddresses(name: string, { url, setup, teardown }: TargetConfig): Address[] {
  return [
    [`targets.${name}.url`, url],
    ...setup.map((step, index): Address => [`targets.${name}.setup[${index}].url`, step.url]),
    [`targets.${name}.teardown.url`, teardown?.url],
  ];
}

function describeUrlProblem(url: string): string | undefined {
  const hostname = /^https?:\/\//i.test(url) ? URL.parse(url)?.hostname : undefined;
  // A secret that is not known here, or a placeholder, may stand for the origin.
  if (hostname === undefined) return url.includes("{") ? undefined : "is not a URL. It must start with https://.";
  if (isLoopbackHost(hostname))
    return "is an address on this machine, which a deployed Worker cannot reach. Use the public one.";
  return isIpAddress(hostname)
    ? "is an IP address, which a deployed Worker cannot fetch. Give the server a DNS name, and use that."
    : undefined;
}

/** Returns a message for each URL that a deployed Worker could not fetch. A message never contains a secret's value. */
export function findUnreachableAddresses(
  { config: { targets, judge, notify, heartbeat }, suites }: Project,
  getSecret: (name: string) => string | undefined,
): string[] {
  const fillSecrets = (text = ""): string =>
    text.replace(SECRET_REFERENCE, (reference, name: string) => getSecret(name) ?? reference);
  const getOrigin = (url: string | undefined): string | undefined => URL.parse(fillSecrets(url))?.origin;
  const addresses: Address[] = [
    // A service binding takes every request to the target's own origin.
    ...Object.entries(targets).flatMap(([name, target]) =>
      listTargetAddresses(name, target).filter(
        ([, url]) => !target.service || getOrigin(url) !== getOrigin(target.url),
      ),
    ),
    ...notify.map(({ url }, index): Address => [`notify[${index}].url`, url]),
    ["judge.baseUrl", judge?.baseUrl],
    ["heartbeat", heartbeat],
    ...Array.from(listSourceUrls(suites), ([url, caseName]): Address => [`agreesWith of ${caseName}`, url]),
  ];
  const messages = addresses.flatMap(([key, url]) => {
    const problem = url && describeUrlProblem(fillSecrets(url));
    if (!problem) return [];
    const [secretName] = describeUrlProblem(url) ? [] : listSecretNames(url);
    return `${secretName ?? key} ${problem}`;
  });
  return [...new Set(messages)];
}
