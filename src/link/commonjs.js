// A CommonJS module has a `factory` in place of a body. It runs when it is first required or imported.
const require = (module) => {
  if (module.factory === undefined) {
    evaluate(module);
    if (module.isJson) return module.namespace.default;
    return (module.required ??= Object.defineProperties({}, {
      ...Object.getOwnPropertyDescriptors(module.namespace),
      __esModule: { value: true },
    }));
  }
  if (module.record === undefined) {
    const record = (module.record = { exports: {} });
    const requireByName = (name) => {
      if (!Object.hasOwn(module.requires, name)) throw new Error(`Cannot find module "${name}"`);
      return require(modules[module.requires[name]]);
    };
    try {
      module.factory.call(record.exports, record.exports, requireByName, record);
    } catch (error) {
      module.record = undefined;
      throw error;
    }
  }
  return module.record.exports;
};
for (const module of modules) {
  if (module.factory === undefined) continue;
  module.body = function* (all, load, publish) {
    yield;
    const exports = require(module);
    const isObject = Object(exports) === exports;
    const names = isObject ? Object.getOwnPropertyNames(exports).filter((name) => name !== "default") : [];
    if (isObject) Object.setPrototypeOf(module.namespace, Object.getPrototypeOf(exports));
    // An importer that follows Node takes this for the default export.
    Object.defineProperty(module.namespace, "module.exports", { value: exports });
    publish([
      ["default", () => (exports?.__esModule ? exports.default : exports)],
      ...names.map((name) => [name, () => exports[name]]),
    ]);
  };
}
