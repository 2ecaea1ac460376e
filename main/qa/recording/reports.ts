import { basename } from 'node:path';
import { countOf, secondsOf, summary, type Run, type StepOutcome } from './outcome.js';

/** How a report of ours is known, before it is overwritten. */
export const REPORT_SIGN = '<!-- Deskhand replay report, version 1 -->';

/** XML cannot hold these even as references. */
const FORBIDDEN = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

function escape(text: string): string {
  return text.replace(FORBIDDEN, '\ufffd').replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function junitReport({ path, started, outcomes, trace }: Run): string {
  const name = escape(basename(path));
  const counts = `tests="${outcomes.length}" failures="${countOf(outcomes, 'failed')}" errors="0" skipped="${countOf(outcomes, 'skipped')}" time="${secondsOf(outcomes).toFixed(3)}"`;
  // Jenkins and GitLab know an attachment by this line.
  const attachment = trace ? `<system-out>[[ATTACHMENT|${escape(trace)}]]</system-out>` : '';
  const testCase = ({ step, line, title, status, ms, message, code = '' }: StepOutcome): string => {
    const head = `<testcase name="${step}. ${escape(title)}" classname="${name}" file="${escape(path)}" line="${line}" time="${(ms / 1000).toFixed(3)}"`;
    if (status === 'passed') return `    ${head}/>`;
    const failure = `<failure type="${escape(code)}" message="${escape(message.split('\n')[0]!)}">${escape(message)}</failure>`;
    return `    ${head}>${status === 'failed' ? failure + attachment : '<skipped/>'}</testcase>`;
  };
  return `<?xml version="1.0" encoding="UTF-8"?>
${REPORT_SIGN}
<testsuites ${counts}>
  <testsuite name="${name}" ${counts} timestamp="${escape(started.slice(0, 19))}">
${outcomes.map(testCase).join('\n')}
  </testsuite>
</testsuites>
`;
}

const STYLE = `
:root { color-scheme: light dark; --passed: #16703a; --failed: #c01530; --skipped: #667; --line: #d5d8de; }
@media (prefers-color-scheme: dark) { :root { --passed: #5fd08a; --failed: #ff8595; --skipped: #a0a4b0; --line: #3a3d45; } }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 64rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.5rem; margin: 0; }
header p { margin: 0.25rem 0; }
a { color: inherit; }
ol { list-style: none; padding: 0; border-top: 1px solid var(--line); }
li { border-bottom: 1px solid var(--line); }
summary { display: flex; gap: 0.75rem; padding: 0.4rem 0; cursor: pointer; }
summary > :not(.title) { flex: none; }
.title { flex: 1; }
b { width: 4.5rem; }
small { color: var(--skipped); }
.passed b, h1 .passed { color: var(--passed); }
.failed b, h1 .failed { color: var(--failed); }
.skipped { color: var(--skipped); }
pre { font: 13px/1.5 ui-monospace, monospace; white-space: pre-wrap; margin: 0 0 0.75rem; padding: 0.5rem 0.75rem; background: #8881; }
.failed pre { border-left: 3px solid var(--failed); }
img { max-width: 100%; margin-bottom: 0.75rem; border: 1px solid var(--line); box-sizing: border-box; }
`;

/** One file with no script, which loads nothing. */
export function htmlReport({ path, started, outcomes, trace }: Run): string {
  const failures = outcomes.filter(({ status }) => status === 'failed');
  const verdict = failures.length > 0 ? 'failed' : 'passed';
  const name = escape(basename(path));
  const item = ({ step, line, title, status, ms, message, picture }: StepOutcome): string => {
    const time = status === 'skipped' ? '' : `, ${ms} ms`;
    const image = picture ? `<img src="${escape(picture)}" alt="The screen when step ${step} failed">` : '';
    return `<li id="step-${step}" class="${status}"><details${status === 'failed' ? ' open' : ''}>
<summary><b>${status}</b><span class="title">${step}. ${escape(title)}</span><small>line ${line}${time}</small></summary>
<pre>${escape(message || 'It was not run.')}</pre>${image}</details></li>`;
  };
  const links = failures.map(({ step }) => `<a href="#step-${step}">step ${step}</a>`).join(', ');
  return `<!doctype html>
${REPORT_SIGN}
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>${name} ${verdict}</title>
<style>${STYLE}</style>
<header>
<h1>${name} <span class="${verdict}">${verdict}</span></h1>
<p>${summary(outcomes)}.${links && ` Failed at ${links}.`}</p>
<p><small>${escape(path)}, replayed ${escape(started.slice(0, 19).replace('T', ' '))} UTC</small></p>
${trace ? `<p><small>Its trace is ${escape(trace)}</small></p>` : ''}
</header>
<main><ol>
${outcomes.map(item).join('\n')}
</ol></main>
</html>
`;
}
