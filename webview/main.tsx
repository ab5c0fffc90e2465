import './jitless';
import '@vscode/codicons/dist/codicon.css';
import './styles/base.css';
import './styles/sections.css';
import './styles/conflicts.css';
import { type JSX, render } from 'preact';
import { useEffect } from 'preact/hooks';
import { manageFocus, restoreFocus } from './focus';
import { useInbox } from './host';
import { Budget } from './sections/budget';
import { Conflicts } from './sections/conflicts';
import { History, Insights } from './sections/history';
import { Hooks } from './sections/hooks';
import { Notice } from './sections/problems';
import { Registry } from './sections/registry';
import { Tools } from './sections/tools';
import { TryRequest } from './sections/tryRequest';
import { Welcome } from './sections/welcome';

function Sidebar(): JSX.Element {
  const { registry, activity, hooks, preview, log, focusRequest, refocus, failure } = useInbox();
  useEffect(() => refocus && restoreFocus(), [refocus]);
  const notices = [...(failure ? [failure.message] : []), ...(registry?.notices ?? [])];
  return (
    <>
      <h1 class="unseen">Context Router</h1>
      {notices.map((text) => (
        <Notice key={text} text={text} />
      ))}
      {!activity && !failure && <p class="inset detail">Looking for skills…</p>}
      {registry && activity && (
        <>
          {registry.entries.length === 0 && <Welcome registry={registry} />}
          <TryRequest preview={preview} focus={focusRequest} />
          <Budget activity={activity} />
          {registry.entries.length > 0 && (
            <Registry registry={registry} states={activity.states} pins={activity.pins} />
          )}
          <Tools activity={activity} />
          <Conflicts conflicts={registry.conflicts} activity={activity} />
          <History activity={activity} log={log} />
          <Insights activity={activity} />
          {hooks && <Hooks hosts={hooks.hosts} />}
        </>
      )}
    </>
  );
}

manageFocus();
render(<Sidebar />, document.querySelector('main')!);
