// Turns a Markdown manual into HTML.
import { marked } from 'marked';
import { repeat, sentence, times } from '../work.cjs';

const manual = times(40, (i) => `
## ${i}. ${sentence(3)}

${sentence(20)} **${sentence(2)}** and _${sentence(2)}_, see [${sentence(2)}](https://example.com/${i} "title") or \`code(${i})\`.

- ${sentence(6)}
  1. ~~${sentence(2)}~~ ${sentence(4)}
- [x] ${sentence(5)}

> ${sentence(12)}

| Name | Size |
|:-----|-----:|
| ${sentence(2)} | ${i} |

\`\`\`js
const a${i} = b < c && d;
\`\`\`
`).join('');

repeat(4, () => marked.parse(manual));
