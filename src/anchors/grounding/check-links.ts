import { existsSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { unescape } from 'node:querystring';
import type { Span } from '../../support/text';
import { error, notFound, warning, type Checker, type Claim } from './claims';
import type { Comparison, Place } from './comparison';
import { indexBy, once } from './text/collections';
import { emailAddress, webAddress, withoutCode } from './text/markup';
import type { Reading } from './text/reading';

interface Link extends Span {
  target: string;
}

const localTarget = /(?<=\]\()(?:<[^<>\n]{1,500}>|(?:[^\s()]|\([^\s()]{0,99}\)){1,500})(?=[ )])/g;
const definedTarget = /(?<=^\[[^\]^\n]{1,200}\]: )\S{1,500}(?=(?: "[^"\n]*")?\r?$)/gm;

function addressesIn(text: string): Link[] {
  const emails = text.includes('@') ? text.matchAll(emailAddress) : [];
  return [...text.matchAll(webAddress), ...emails].map(({ 0: found, index: start }) => {
    let target = found;
    const isUnopened = (): boolean =>
      target.endsWith(')') && target.split(')').length > target.split('(').length;
    while (/[.,;:!?'*_”’]$/.test(target) || isUnopened()) target = target.slice(0, -1);
    return { start, end: start + target.length, target };
  });
}

/** Only the host ignores case; the scheme, "www." and a closing slash make no difference. */
function keyOf(address: string): string {
  const bare = address.replace(/^(?:https?:\/\/)?(?:www\.)?/i, '').replace(/#.*|\/(?=#|$)/g, '');
  return unescape(bare).replace(/^[^/]+/, (host) => host.toLowerCase());
}

const hostOf = (key: string): string => key.split('/')[0] ?? key;
const bareAddress = /(?<![\w.@/-])[a-z\d-]{1,63}(?:\.[a-z]{2,20}){1,4}(?:\/[\w./-]{0,500})?/gi;

const knownLinks = once(({ original }: Reading) => {
  const bare = [...original.matchAll(bareAddress)].map(({ 0: found, index: start }) => ({
    start,
    end: start + found.length,
    target: found.replace(/\.$/, ''),
  }));
  return indexBy([...addressesIn(original), ...bare], ({ target }) => [
    keyOf(target),
    hostOf(keyOf(target)),
  ]);
});

export const checkLinks: Checker = (comparison) => {
  const text = withoutCode(comparison.text.original);
  const addresses = comparison.index.sources.length > 0 ? addressesIn(text) : [];
  const { place } = comparison;
  return [
    ...addresses.map((link) => checkAddress(comparison, link)),
    ...(place ? localLinksIn(text).map((link) => checkOnDisk(place, link)) : []),
  ];
};

function checkAddress({ corpus }: Comparison, { start, end, target }: Link): Claim {
  const key = keyOf(target);
  const [evidence] = knownLinks(corpus).get(key) ?? [];
  if (evidence) return { start, end, key, evidence };
  const onHost = knownLinks(corpus).get(hostOf(key)) ?? [];
  const fix = onHost.length === 1 ? onHost[0]?.target : undefined;
  return {
    start,
    end,
    key,
    evidence: onHost[0],
    problem: error('unsupported-link', notFound(target, fix), fix),
  };
}

/** The Markdown links that point at files. */
export function localLinksIn(text: string): Link[] {
  return [...text.matchAll(localTarget), ...text.matchAll(definedTarget)]
    .map(({ 0: found, index: start }) => ({
      start,
      end: start + found.length,
      target: found.replace(/^<|>$/g, ''),
    }))
    .filter(({ target }) => !/^(?:[a-z][\w+.-]*:|[#{$]|[/\\]{2}|www\.)/i.test(target));
}

function checkOnDisk({ root, path }: Place, { start, end, target }: Link): Claim {
  const file = unescape(target.split(/[#?]/)[0] ?? '');
  const full = join(root, file.startsWith('/') ? '' : dirname(path), file);
  const asPage = `${full.replace(/\.html$|[/\\]$/, '')}.md`;
  if (existsSync(full) || existsSync(asPage)) return { start, end, key: file };
  // A site's generator may serve an address that is no file.
  const mayBeRoute = file.startsWith('/') || ['', '.html'].includes(extname(file));
  const problem = (mayBeRoute ? warning : error)(
    'broken-link',
    `The link "${target}" leads to no file.`,
  );
  return { start, end, key: file, problem };
}
