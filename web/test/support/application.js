// Runs in the tests' page, bundled as an application would bundle it.

import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';

export { McpServer, z };

export function modelAt(baseURL) {
  return createOpenAICompatible({ name: 'test', baseURL })('scripted');
}
