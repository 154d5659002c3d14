// A scripted OpenAI-compatible server on loopback.

import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { after } from 'node:test';

const OPEN_TO_ALL = { 'access-control-allow-origin': '*', 'access-control-allow-headers': '*, authorization' };

/** A reply that calls a tool. A string is a final answer. */
export const call = (name, input = {}) => ({ name, input });
export const activate = (name) => call('activate_skill', { name });
export const NO_REPLY = Symbol('the server keeps the request open');

let replies = [];

export const model = {
  requests: [],

  /** Once these are used up, the server refuses. */
  willReply(...script) {
    replies = script;
    model.requests.length = 0;
  },

  toolsOffered: (turn) => model.requests.at(turn).tools.map((tool) => tool.function.name),
  lastMessage: (turn) => model.requests.at(turn).messages.at(-1).content,
  allText: (turn) => JSON.stringify(model.requests.at(turn)),
};

const server = createServer(async (request, response) => {
  if (request.method === 'OPTIONS') return response.writeHead(204, OPEN_TO_ALL).end();
  model.requests.push({ ...(await json(request)), authorization: request.headers.authorization });

  const reply = replies.shift();
  if (reply === NO_REPLY) return;
  if (reply === undefined) return response.writeHead(400, OPEN_TO_ALL).end('{"error":{"message":"No reply is left."}}');

  response.writeHead(200, { ...OPEN_TO_ALL, 'content-type': 'text/event-stream' });
  for (const choice of choicesOf(reply)) response.write(`data: ${JSON.stringify({ choices: [choice] })}\n\n`);
  response.end('data: [DONE]\n\n');
});

function choicesOf(reply) {
  if (typeof reply === 'string') {
    const words = reply.split(/(?= )/).map((content) => ({ delta: { content } }));
    return [...words, { delta: {}, finish_reason: 'stop' }];
  }

  const called = { name: reply.name, arguments: JSON.stringify(reply.input) };
  const toolCall = { index: 0, id: `call-${model.requests.length}`, function: called };
  return [{ delta: { tool_calls: [toolCall] }, finish_reason: 'tool_calls' }];
}

await once(server.listen(0, '127.0.0.1'), 'listening');
model.address = `http://127.0.0.1:${server.address().port}/v1`;
after(() => server.close().closeAllConnections());
