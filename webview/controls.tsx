import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeDropdown,
  vsCodeOption,
  vsCodeTextField,
} from '@vscode/webview-ui-toolkit';
import { type ComponentChildren, h, type JSX, type Ref } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

// The toolkit is no longer maintained. No other module knows of it, so that it can be swapped.
provideVSCodeDesignSystem().register(vsCodeButton(), vsCodeDropdown(), vsCodeOption(), vsCodeTextField());

interface FieldProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

const valueOf = (event: Event): string => (event.currentTarget as HTMLInputElement).value;

export function TextField(
  props: FieldProps & { placeholder?: string; handle?: Ref<HTMLElement> },
): JSX.Element {
  const { label, value, onChange, placeholder = label, handle } = props;
  return h(
    'vscode-text-field',
    { ref: handle, value, placeholder, onInput: (event: Event) => onChange(valueOf(event)) },
    <span class="unseen">{label}</span>,
  );
}

/** The empty value stands for all, and is shown as the label. */
export function Filter({ label, value, onChange, options }: FieldProps & { options: string[] }): JSX.Element {
  const dropdown = useRef<HTMLSelectElement>(null);
  // It takes a value only once it has found its options.
  useEffect(() => {
    if (dropdown.current) dropdown.current.value = value;
  }, [value]);
  return h(
    'vscode-dropdown',
    { ref: dropdown, 'aria-label': label, onChange: (event: Event) => onChange(valueOf(event)) },
    ['', ...options].map((option) => h('vscode-option', { key: option, value: option }, option || label)),
  );
}

export function Button(props: {
  primary?: boolean;
  onClick: () => void;
  children: ComponentChildren;
}): JSX.Element {
  const { primary, onClick, children } = props;
  return h('vscode-button', { appearance: primary ? 'primary' : 'secondary', onClick }, children);
}
