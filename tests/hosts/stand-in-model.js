// Stand-ins for a model's API, on loopback.

import { once } from 'node:events';
import { createServer } from 'node:http';
import { json, text } from 'node:stream/consumers';

/** Speaks Anthropic's Messages API. `reply` gives the one content block that answers a request. */
export async function standInModel(reply) {
  const requests = [];
  const server = createServer(async (request, response) => {
    if (new URL(request.url, 'http://127.0.0.1').pathname !== '/v1/messages') {
      response.writeHead(404).end();
      return;
    }

    const body = await json(request);
    requests.push(body);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of eventsFor(reply(body), body.model)) {
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });

  return listening(server, requests);
}

/** Keeps the text of each request and refuses it. That suits every API, and shows what a host tells its model. */
export function recordingModel() {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push(await text(request));
    response.writeHead(400, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ error: { type: 'invalid_request_error', message: 'Recorded.' } }));
  });

  return listening(server, requests);
}

async function listening(server, requests) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close: () => server.close() };
}

function eventsFor(block, model) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const isCall = block.type === 'tool_use';
  const empty = isCall ? { ...block, input: {} } : { ...block, text: '' };
  const delta = isCall
    ? { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }
    : { type: 'text_delta', text: block.text };

  return [
    { type: 'message_start', message: { id: `msg_${crypto.randomUUID()}`, type: 'message', role: 'assistant', model, content: [], usage } },
    { type: 'content_block_start', index: 0, content_block: empty },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: isCall ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}
