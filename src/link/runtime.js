// Each module is a generator. Up to its `yield` it only publishes its exports, so that import cycles work;
// the rest is its body, which runs once, after those that it imports.
for (const module of modules) module.namespace = Object.create(null, { [Symbol.toStringTag]: { value: "Module" } });
const namespaces = modules.map(({ namespace }) => namespace);
const load = async (index, isJsonModule) => {
  await null;
  await evaluate(modules[index]);
  // Under `with { type: "json" }`, the keys of the file are no exports.
  if (isJsonModule) return { __proto__: null, default: namespaces[index].default };
  return namespaces[index];
};
await Promise.all(
  modules.map((module) => {
    // Called on nothing, since `this` is undefined at the top of a module.
    module.steps = module.body.call(undefined, namespaces, load, (getters) => {
      for (const [name, get] of getters) Object.defineProperty(module.namespace, name, { get, enumerable: true });
      Object.preventExtensions(module.namespace);
    });
    return module.steps.next();
  }),
);
// The modules whose import cycle is not complete yet, as in Tarjan's algorithm.
const open = [];
// Gives a promise only for a module that has to wait, so that the others run without a pause.
function evaluate(module) {
  if (module.lowest === undefined) {
    const position = (module.lowest = open.push(module) - 1);
    const run = () => {
      const step = module.steps.next();
      return step instanceof Promise ? step : undefined;
    };
    try {
      const waits = module.imports.flatMap((index) => {
        const wait = evaluate(modules[index]);
        if (!modules[index].root) module.lowest = Math.min(module.lowest, modules[index].lowest);
        return wait ?? [];
      });
      module.wait = waits.length > 0 ? Promise.all(waits).then(run) : run();
    } catch (error) {
      module.failure = { error };
    }
    if (module.lowest === position) for (const member of open.splice(position)) member.root = module;
  }
  if (module.failure) throw module.failure.error;
  // Whoever imports a cycle from outside waits for all of it.
  return (module.root ?? module).wait;
}
await evaluate(modules[0]);
return namespaces[0];
