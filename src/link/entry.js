// Gives `run` the input that the schema promises. `library` is the script's own `inputSchema`.
(run, schema, library) => {
  const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
  const has = (object, key) => Object.hasOwn(object, key) && object[key] !== undefined;

  // What `z.toJSONSchema` gives has a hidden `~standard` too, but its author asked for plain JSON Schema.
  const canParse = typeof library?.parse === "function" || Object.keys(library ?? {}).includes("~standard");
  if (canParse) {
    return async (input = {}, ...rest) => {
      const { value, issues } = await validate(input);
      return issues ? refusal(issues) : run(value, ...rest);
    };
  }
  if (!schema) return run;

  // Whether each object of the current input fits each schema. Nested unions would otherwise take exponential time.
  let verdicts;
  return (input = {}, ...rest) => {
    verdicts = new WeakMap();
    return run(fill(input, schema, []), ...rest);
  };

  async function validate(input) {
    if (!library.parse) return library["~standard"].validate(input);
    try {
      return { value: await (library.parseAsync ? library.parseAsync(input) : library.parse(input)) };
    } catch (error) {
      if (!Array.isArray(error?.issues)) throw error;
      return { issues: error.issues };
    }
  }

  // A result reaches the model on every host, while some lose the message of a throw.
  function refusal(issues) {
    const faults = issues.map(({ path = [], message }) => {
      const field = path.map((step) => String(step?.key ?? step)).join(".");
      return field ? `${field}: ${message}` : message;
    });
    return { content: [{ type: "text", text: `The input is invalid: ${faults.join("; ")}` }], isError: true };
  }

  // A copy of `value` with its defaults. `open` holds the schemas whose defaults it lies inside.
  function fill(value, part, open) {
    if (typeof value !== "object" || value === null) return value;
    const parts = applying(value, part);
    const all = (schemasOf) => ({ allOf: parts.flatMap(schemasOf) });

    if (Array.isArray(value)) {
      const items = value.map((item, index) => fill(item, all((each) => itemSchemas(each, index)), open));
      for (;;) {
        const item = defaultOf(all((each) => tupleOf(each)[items.length] ?? []), open);
        if (item === undefined) return items;
        items.push(item);
      }
    }

    // A `Date` or a `File` from a caller in the same page would not survive a copy.
    if (Object.prototype.toString.call(value) !== "[object Object]") return value;
    const keys = new Set([...Object.keys(value), ...parts.flatMap((each) => Object.keys(each.properties ?? {}))]);
    const entries = [];
    for (const key of keys) {
      const field = all((each) => fieldSchemas(each, key));
      const filled = has(value, key) ? fill(value[key], field, open) : defaultOf(field, open);
      if (filled !== undefined) entries.push([key, filled]);
    }
    return Object.fromEntries(entries);
  }

  // The default of a recursive type must not be filled into itself, and an invalid one is never used.
  function defaultOf(part, open) {
    const owner = applying(undefined, part).find((each) => has(each, "default"));
    if (!owner || open.includes(owner) || !fits(owner.default, part)) return undefined;
    return fill(owner.default, part, [...open, owner]);
  }

  // `part`, and each schema that it applies to the same value. Of a union, that is the first branch that fits.
  function applying(value, part, found = new Set()) {
    if (!isObject(part) || found.has(part)) return [];
    found.add(part);

    const inner = [referent(part), ...(part.allOf ?? [])];
    for (const branches of [part.anyOf, part.oneOf]) inner.push(chosen(value, branches ?? []));
    if (value !== undefined && has(part, "if")) inner.push(fits(value, part.if) ? part.then : part.else);
    if (isObject(value)) inner.push(...dependents(value, part));
    return [part, ...inner.flatMap((each) => applying(value, each, found))];
  }

  // An absent value fits no branch. It has a default only in `T | null`, where `T` has one.
  function chosen(value, branches) {
    if (value !== undefined) return branches.find((branch) => fits(value, branch));
    const others = branches.filter((branch) => branch.type !== "null");
    return others.length === 1 ? others[0] : undefined;
  }

  function fits(value, part) {
    if (!isObject(part)) return part !== false;
    if (typeof value !== "object" || value === null) return judge(value, part);

    if (!verdicts.has(value)) verdicts.set(value, new Map());
    const known = verdicts.get(value);
    if (!known.has(part)) known.set(part, judge(value, part));
    return known.get(part);
  }

  function judge(value, part) {
    const fitting = (branches) => branches.filter((branch) => fits(value, branch)).length;
    return (
      fitsOwnKeywords(value, part) &&
      [referent(part), ...(part.allOf ?? [])].every((each) => fits(value, each)) &&
      (!part.anyOf || fitting(part.anyOf) > 0) &&
      (!part.oneOf || fitting(part.oneOf) === 1) &&
      (!has(part, "not") || !fits(value, part.not)) &&
      (!has(part, "if") || fits(value, fits(value, part.if) ? part.then : part.else)) &&
      fitsInside(value, part)
    );
  }

  function fitsOwnKeywords(value, part) {
    const kind = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
    const isType = (type) => type === kind || (type === "integer" && Number.isInteger(value));
    if (part.type && ![part.type].flat().some(isType)) return false;
    if (has(part, "const") && !equal(value, part.const)) return false;
    if (part.enum && !part.enum.some((listed) => equal(value, listed))) return false;

    const within = (size, least = -Infinity, most = Infinity) => size >= least && size <= most;
    switch (kind) {
      case "number":
        if (value <= part.exclusiveMinimum || value >= part.exclusiveMaximum) return false;
        if (part.multipleOf && !Number.isInteger(Number((value / part.multipleOf).toPrecision(15)))) return false;
        return within(value, part.minimum, part.maximum);
      case "string":
        return within([...value].length, part.minLength, part.maxLength) && matches(value, part.pattern ?? "");
      case "array":
        return within(value.length, part.minItems, part.maxItems);
      case "object":
        if (part.required?.some((key) => !has(value, key))) return false;
        return within(Object.keys(value).length, part.minProperties, part.maxProperties);
      default:
        return true;
    }
  }

  function fitsInside(value, part) {
    const fitsAll = (inner, schemas) => schemas.every((each) => fits(inner, each));
    if (Array.isArray(value)) {
      if (has(part, "contains") && part.minContains !== 0 && !value.some((item) => fits(item, part.contains))) return false;
      return value.every((item, index) => fitsAll(item, itemSchemas(part, index)));
    }
    if (!isObject(value)) return true;

    const fitsField = (key) => fits(key, part.propertyNames) && fitsAll(value[key], fieldSchemas(part, key));
    return Object.keys(value).every((key) => !has(value, key) || fitsField(key)) && fitsAll(value, dependents(value, part));
  }

  function fieldSchemas({ properties = {}, patternProperties = {}, additionalProperties = true }, key) {
    const schemas = Object.hasOwn(properties, key) ? [properties[key]] : [];
    for (const [pattern, field] of Object.entries(patternProperties)) if (matches(key, pattern)) schemas.push(field);
    return schemas.length > 0 ? schemas : [additionalProperties];
  }

  function itemSchemas(part, index) {
    return [tupleOf(part)[index] ?? (Array.isArray(part.items) ? part.additionalItems : part.items)];
  }

  function tupleOf(part) {
    return part.prefixItems ?? (Array.isArray(part.items) ? part.items : []);
  }

  function dependents(value, part) {
    const entries = [part.dependentSchemas, part.dependentRequired, part.dependencies].flatMap((each) => Object.entries(each ?? {}));
    return entries.filter(([key]) => has(value, key)).map(([, each]) => (Array.isArray(each) ? { required: each } : each));
  }

  // Each reference has been rewritten as a JSON Pointer from the root.
  function referent({ $ref }) {
    if (!$ref?.startsWith("#")) return undefined;
    const steps = decodeURIComponent($ref).split("/").slice(1);
    return steps.reduce((part, step) => part?.[step.replaceAll("~1", "/").replaceAll("~0", "~")], schema);
  }

  function matches(text, pattern) {
    try {
      return new RegExp(pattern, "u").test(text);
    } catch {
      return new RegExp(pattern).test(text);
    }
  }

  function equal(first, second) {
    if (typeof first !== "object" || typeof second !== "object" || !first || !second) return first === second;
    const keys = Object.keys(first);
    if (Array.isArray(first) !== Array.isArray(second) || keys.length !== Object.keys(second).length) return false;
    return keys.every((key) => Object.hasOwn(second, key) && equal(first[key], second[key]));
  }
}
