import type { VNode } from 'preact';
import { useState } from 'preact/hooks';

interface FieldProps {
  label: string;
  placeholder: string;
  maxLength: number;
  /** As last saved. */
  value: string;
  save: (value: string) => void;
}

/** Saves on Enter and on losing the focus, so that nothing typed is left behind. */
export function Field({ label, placeholder, maxLength, value, save }: FieldProps): VNode {
  const [draft, setDraft] = useState<{ text: string; over: string; sent?: boolean }>();
  // What was sent stays on show until the saved value comes back.
  const current = draft?.sent && draft.over !== value ? undefined : draft;
  const commit = (text: string): void => {
    if (text === value || (current?.sent && current.text === text)) return;
    setDraft({ text, over: value, sent: true });
    save(text);
  };
  return (
    <label class="review-row">
      <span>{label}</span>
      <textarea
        rows={1}
        placeholder={placeholder}
        maxLength={maxLength}
        value={current?.text ?? value}
        onInput={({ currentTarget }) => setDraft({ text: currentTarget.value, over: value })}
        onBlur={({ currentTarget }) => commit(currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
          event.preventDefault();
          commit(event.currentTarget.value);
        }}
      />
    </label>
  );
}
