import type { ComponentChild, VNode } from 'preact';
import type { DiffRow, Piece } from './diff-rows';
import { Limited } from './limited';

const signs: Record<DiffRow['kind'], string> = {
  same: '',
  removed: '−',
  added: '+',
  edited: '',
  gap: '⋯',
};

export function Diff({ rows, prose }: { rows: readonly DiffRow[]; prose: boolean }): VNode {
  return (
    <Limited items={rows} limit={30} noun="line" class={prose ? 'diff of-prose' : 'diff'}>
      {({ kind, line, pieces }) => (
        <div class={`diff-row ${kind}`}>
          <span class="diff-line" aria-hidden>
            {line}
          </span>
          <span class="diff-sign">{signs[kind]}</span>
          <span class="diff-text">{pieces.map(drawPiece)}</span>
        </div>
      )}
    </Limited>
  );
}

function drawPiece({ change, text }: Piece): ComponentChild {
  if (change === 'same') return text;
  return change === 'added' ? <ins>{text}</ins> : <del>{text}</del>;
}
