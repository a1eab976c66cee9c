import { homedir } from 'node:os';

const mask = '[redacted]';
const secretName = /key|token|secret|passw(?:or)?d|credential/i;

/** Secrets known by their form. The lengths keep ordinary words out. */
const secretForms = [
  /-----BEGIN [A-Z ]{0,40}PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]{0,40}-----|(?=-----)|$)/g,
  /\b(?:sk|pk|rk)[-_](?=[\w-]{0,60}\d)[\w-]{16}[\w-]*/g,
  /\b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|npm_|hf_|gsk_|xai-|AIza)[\w-]{20}[\w-]*/g,
  /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/g,
  /(?<![\w-])eyJ[\w-]{8}[\w-]*\.[\w-]{8}[\w-]*\.[\w-]*/g,
];

/** Secrets known by what stands before them. That is the first group, and it is kept. */
const labelledSecrets = [
  /(\b(?:Bearer|Basic) )(?=[\w.~+/-]{0,60}[\d=])[\w.~+/=-]{16}[\w.~+/=-]*/g,
  /(:\/\/[^\s:/@]{1,100}:)[^\s/@]{1,200}(?=@)/g,
  /((?:key|token|secret|passw(?:or)?d)["']? {0,3}[:=] {0,3}["']?)(?=[\w.~+/-]{0,60}\d)[\w~+/=-]{12}[\w~+/=-]*/gi,
  /((?:secret|passw(?:or)?d)["']? {0,3}[:=] {0,3}["'])[^\s"']{6,200}(?=["'])/gi,
];

const longWord = /[\w+-]{32}[\w+-]*/g;

const homeFolder =
  /(?<![\w.-])(?:\/home|\/Users|[A-Za-z]:(?:\\{1,2}|\/)Users)(?:\\{1,2}|\/)[^\s/\\"'`:]{1,255}/g;

/** A long run of characters that changes kind as often as random ones do. Names and hashes do not. */
function looksRandom(word: string): boolean {
  const runs = word.match(/[a-z]{1,100}|[A-Z]{1,100}|\d{1,100}/g) ?? [];
  const hasEveryKind = /[a-z]/.test(word) && /[A-Z]/.test(word) && /\d/.test(word);
  return hasEveryKind && runs.length > word.length * 0.45;
}

export interface Surroundings {
  env: Readonly<Record<string, string | undefined>>;
  home: string;
}

/** A copy of JSON data without keys, token-like strings and home folders. */
export function redact<Data>(
  data: Data,
  { env, home }: Surroundings = { env: process.env, home: homedir() },
): Data {
  const known = Object.entries(env).flatMap(([name, value = '']) =>
    secretName.test(name) && value.length >= 8 ? [value] : [],
  );
  const ownHome = new RegExp(`(?<![\\w.-])${home.replace(/\W/g, '\\$&')}(?![\\w-])`, 'g');

  function clean(original: string): string {
    let text = known.reduce((rest, secret) => rest.replaceAll(secret, mask), original);
    for (const pattern of secretForms) text = text.replace(pattern, mask);
    for (const pattern of labelledSecrets) text = text.replace(pattern, `$1${mask}`);
    text = text.replace(longWord, (word) => (looksRandom(word) ? mask : word));
    return (home.length > 1 ? text.replace(ownHome, '~') : text).replace(homeFolder, '~');
  }

  const cleaned = JSON.stringify(data, (_key, value: unknown) =>
    typeof value === 'string' ? clean(value) : value,
  );
  return JSON.parse(cleaned) as Data;
}
