import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { BlindItem } from '../../src/history/review/blind';
import { Diff } from '../components/diff';
import { diffTexts } from '../components/diff-rows';
import { Disclosure } from '../components/disclosure';
import { LinkButton } from '../components/link-button';
import { Verbatim } from '../components/verbatim';

interface CandidateProps {
  item: BlindItem;
  /** Takes a place in the item's `sources`. */
  open: (source: number) => void;
}

export function Candidate({ item, open }: CandidateProps): VNode {
  const { path, kind, task, sources, lines, before, text } = item;
  const heading = useRef<HTMLHeadingElement>(null);
  // Each new item is read from its top, by eye or by screen reader.
  useLayoutEffect(() => {
    scrollTo(0, 0);
    heading.current?.focus();
  }, []);
  return (
    <>
      <h1 ref={heading} tabIndex={-1}>
        {task === undefined ? 'Is this right?' : 'Does this do the task, and is it right?'}
      </h1>
      <p class="subject row">
        <span class="mono">{path}</span>
        {lines && <span>lines {lines.join('–')}</span>}
        {sources.length > 0 && <span>against</span>}
        {sources.map((source, place) => (
          <LinkButton key={source} label={`Open ${source}`} onClick={() => open(place)}>
            {source}
          </LinkButton>
        ))}
      </p>
      {task !== undefined && <Verbatim text={`Task: ${task}`} lines={6} prose />}
      <Verbatim text={text} lines={300} />
      {before !== undefined && (
        <TextChanges
          title="What it changes"
          before={before}
          after={text}
          prose={kind === 'prose'}
        />
      )}
    </>
  );
}

interface TextChangesProps {
  title: string;
  before: string;
  after: string;
  prose: boolean;
}

export function TextChanges({ title, before, after, prose }: TextChangesProps): VNode {
  const diff = useMemo(() => diffTexts(before, after, prose), [before, after, prose]);
  if (!diff) return <p class="quiet">{title}: too much to show.</p>;
  if (diff.rows.length === 0) return <p class="quiet">{title}: nothing.</p>;
  return (
    <Disclosure summary={title} open>
      <Diff rows={diff.rows} prose={prose} />
    </Disclosure>
  );
}
