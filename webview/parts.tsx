import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { figure } from '../src/base/wording';
import type { Section } from '../src/base/report';
import { useKept } from './host';

export function Icon({ name }: { name: string }): JSX.Element {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

export function Action(props: {
  icon: string;
  label: string;
  pressed?: boolean;
  onClick: () => void;
}): JSX.Element {
  const { icon, label, pressed, onClick } = props;
  return (
    <button class="action" title={label} aria-label={label} aria-pressed={pressed} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

export function Twistie({ open }: { open: boolean }): JSX.Element {
  return <Icon name={open ? 'chevron-down' : 'chevron-right'} />;
}

interface PaneProps {
  title: string;
  note?: string;
  closed?: boolean;
  /** The pane opens whenever this changes. */
  opensOn?: object;
  children: ComponentChildren;
}

export function Pane({ title, note, closed, opensOn, children }: PaneProps): JSX.Element {
  const [open, setOpen] = useKept<boolean>(`pane ${title}`, !closed);
  useEffect(() => opensOn && setOpen(true), [opensOn]);
  return (
    <section class="pane" aria-label={title}>
      <h2>
        <button class="stop" aria-expanded={open} onClick={() => setOpen(!open)}>
          <Twistie open={open} />
          <span class="title">{title}</span>
          <span class="note">{note}</span>
        </button>
      </h2>
      {open && <div class="pane-body">{children}</div>}
    </section>
  );
}

interface RowProps {
  icon: string;
  name: string;
  note?: string;
  /** A word at the row's end, such as its state. */
  tag?: string;
  tone?: string;
  actions?: ComponentChildren;
  /** Shown when the row is opened. */
  children: ComponentChildren;
}

export function Row({ icon, name, note, tag, tone, actions, children }: RowProps): JSX.Element {
  const [open, setOpen] = useState(false);
  return (
    <li>
      <div class="row" data-tone={tone}>
        <button class="stop" title={name} aria-expanded={open} onClick={() => setOpen(!open)}>
          <Icon name={icon} />
          <span class="text">
            <span class="name">{name}</span> <span class="note">{note}</span>
          </span>
          {tag && <span class="tag">{tag}</span>}
        </button>
        <span class="actions">{actions}</span>
      </div>
      {open && <div class="details">{children}</div>}
    </li>
  );
}

interface PagedProps<T> {
  items: readonly T[];
  size: number;
  /** Returns an `li`. */
  children: (item: T) => JSX.Element;
}

export function Paged<T>({ items, size, children }: PagedProps<T>): JSX.Element {
  const [most, setMost] = useState(size);
  return (
    <>
      <ul>{items.slice(0, most).map(children)}</ul>
      <More left={items.length - most} onClick={() => setMost(3 * most)} />
    </>
  );
}

export function More({ left, onClick }: { left: number; onClick: () => void }): JSX.Element | null {
  return left > 0 ? (
    <button class="link more stop" onClick={onClick}>
      Show more ({figure(left)} left)
    </button>
  ) : null;
}

export function Sections({ sections }: { sections: readonly Section[] }): JSX.Element {
  return (
    <div class="report">
      {sections.map(({ heading, rows }) => (
        <>
          {heading && <h3>{heading}</h3>}
          {rows.map(({ label, text, detail }) => (
            <p>
              {label && <strong>{label}</strong>} {text}
              {detail && <span class="detail">{detail}</span>}
            </p>
          ))}
        </>
      ))}
    </div>
  );
}

/** Whether a text holds every word of a search. The text is in lower case. */
export function searchFor(search: string): (text: string) => boolean {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return (text) => words.every((word) => text.includes(word));
}
