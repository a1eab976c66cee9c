/** The only module that imports the toolkit, which is archived: replacing it is a change here. */
import { provideVSCodeDesignSystem, vsCodeButton } from '@vscode/webview-ui-toolkit';
import { h, type ComponentChildren, type VNode } from 'preact';

provideVSCodeDesignSystem().register(vsCodeButton());

interface ButtonProps {
  primary?: boolean;
  disabled?: boolean;
  onClick: () => void;
  children: ComponentChildren;
}

export function Button({ primary, disabled, onClick, children }: ButtonProps): VNode {
  const props = { appearance: primary ? 'primary' : 'secondary', disabled, onClick };
  return <>{h('vscode-button', props, children)}</>;
}
