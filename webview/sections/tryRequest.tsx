import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Message } from '../../src/vscode/sidebar/protocol';
import { TextField } from '../controls';
import { send, useKept } from '../host';
import { Pane, Sections } from '../parts';

const TYPING_PAUSE_MS = 100;

interface Props {
  preview?: Message<'preview'>;
  focus?: Message<'focusRequest'>;
}

export function TryRequest(props: Props): JSX.Element {
  return (
    <Pane title="Try a request" opensOn={props.focus}>
      <Trial {...props} />
    </Pane>
  );
}

function Trial({ preview, focus }: Props): JSX.Element {
  const [request, setRequest] = useKept<string>('request', '');
  const field = useRef<HTMLElement>(null);
  useEffect(() => focus && field.current?.focus(), [focus]);
  useEffect(() => {
    const timer = setTimeout(() => send({ type: 'try', request }), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [request]);
  const shown = request.trim() === '' ? undefined : preview;
  return (
    <div class="inset">
      <TextField
        label="Request"
        placeholder="Type to see what would load"
        value={request}
        onChange={setRequest}
        handle={field}
      />
      <p class="forecast" role="status">
        {shown?.summary}
      </p>
      {shown && (
        <>
          <ol class="candidates">
            {shown.candidates.map(({ name, confidence, loads, fate, evidence }) => (
              <li key={name} data-loads={loads}>
                <div class="spread">
                  <span class="name" title={name}>
                    {name}
                  </span>
                  <span class="figure">{confidence}%</span>
                </div>
                <div class="meter" aria-hidden="true">
                  <span style={{ width: `${confidence}%` }} />
                </div>
                {fate && <span class="fate">{fate}</span>}
                <span class="detail">{evidence}</span>
              </li>
            ))}
          </ol>
          <Sections sections={shown.sections} />
          <p class="detail">{shown.context}</p>
        </>
      )}
    </div>
  );
}
