// Prints the result of the tool in the module that is named, without the globals that only Node has.
import { pathToFileURL } from 'node:url';

const url = pathToFileURL(process.argv[2]);
const node = process;

for (const name of ['process', 'Buffer', 'global', 'setImmediate']) Reflect.deleteProperty(globalThis, name);
Object.assign(globalThis, { self: globalThis });

const { run } = await import(url.href);

// A package may hold a `MessageChannel` open, which would keep Node running.
node.stdout.write(JSON.stringify(await run({})), () => node.exit());
