import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { Diff } from '../../components/diff';
import { diffTexts } from '../../components/diff-rows';
import { Disclosure } from '../../components/disclosure';
import { Verbatim } from '../../components/verbatim';
import { useTimeline } from '../context';

interface ChangesProps {
  /** The attempt that `before` comes from. */
  from: number;
  before: string;
  after: string;
}

export function Changes({ from, before, after }: ChangesProps): VNode {
  const prose = useTimeline().run.header.target?.kind === 'prose';
  const diff = useMemo(() => diffTexts(before, after, prose), [before, after, prose]);
  if (!diff) {
    return (
      <Disclosure summary={`Too different from attempt ${from} to compare; the whole text`}>
        <Verbatim text={after} lines={30} />
      </Disclosure>
    );
  }
  if (diff.rows.length === 0) {
    const apart = before === after ? '' : ', apart from line endings';
    return <p class="quiet">{`The same as attempt ${from}${apart}.`}</p>;
  }
  const summary = (
    <span>
      Changes from attempt {from}{' '}
      {!prose && <span class="quiet">{`+${diff.added} −${diff.removed}`}</span>}
    </span>
  );
  return (
    <Disclosure summary={summary} open>
      <Diff rows={diff.rows} prose={prose} />
    </Disclosure>
  );
}
