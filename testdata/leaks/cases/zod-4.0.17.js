'use strict';
// Each request builds the schema of a tool's arguments, with descriptions.
const { z } = require('zod-4.0.17');

let requestNo = 0;

exports.step = function callTool() {
  const toolArguments = z.object({
    city: z.string().describe('Where to look'),
    days: z.number().describe(`Days ahead, for request ${++requestNo}`),
  });
  return toolArguments.parse({ city: 'Oslo', days: requestNo % 7 });
};
