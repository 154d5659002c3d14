//! Whether a value fits a schema. This applies subschemas; `assertions` has the keywords that need none.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde_json::{Map, Value};

use super::assertions::Assertions;
use super::dialect::Dialect;
use super::references::References;
use super::required;
use super::values::describe;
use crate::diagnostic::quoted;
use crate::limits;

type Schema = Map<String, Value>;

const MOST_VIOLATIONS: usize = 100;

/// One way in which a value does not fit.
#[derive(Clone, Debug, Serialize)]
pub struct Violation {
    /// The keys that lead to the value, or to the missing one.
    pub path: Vec<String>,
    pub message: String,
    pub missing: bool,
}

/// Why there is no verdict.
#[derive(Debug)]
pub struct Undecided(pub String);

pub struct Validator<'s> {
    dialect: Dialect,
    references: References<'s>,
    assertions: Assertions,
    steps_left: usize,
    /// The base of each schema that is being applied.
    scope: Vec<usize>,
    path: Vec<String>,
    /// The outcome of each referred schema on each value, without which references could double the work at each step.
    known: FxHashMap<(*const Value, *const Value), Outcome>,
}

#[derive(Default)]
struct Outcome {
    violations: Vec<Violation>,
    /// The positions of the items or properties that some keyword has judged.
    evaluated: FxHashSet<usize>,
}

impl Violation {
    pub const fn new(path: Vec<String>, message: String) -> Self {
        Self { path, message, missing: false }
    }
}

impl Outcome {
    fn fits(&self) -> bool {
        self.violations.is_empty()
    }

    fn add(&mut self, violations: &[Violation]) {
        self.violations.extend(violations.iter().take(MOST_VIOLATIONS - self.violations.len()).cloned());
    }

    fn join(&mut self, other: &Self) {
        self.add(&other.violations);
        self.evaluated.extend(&other.evaluated);
    }
}

impl<'s> Validator<'s> {
    /// It applies at most `steps` schemas in its life.
    pub fn new(root: &'s Value, steps: usize) -> Self {
        let dialect = Dialect::of(root).unwrap_or(Dialect::Draft2020);
        Self {
            dialect,
            references: References::of(root, dialect),
            assertions: Assertions::new(dialect),
            steps_left: steps,
            scope: Vec::new(),
            path: Vec::new(),
            known: FxHashMap::default(),
        }
    }

    pub fn violations(&mut self, value: &Value) -> Result<Vec<Violation>, Undecided> {
        Dialect::of(self.references.root).ok_or_else(|| Undecided("its dialect is unknown".to_owned()))?;
        self.start();
        Ok(self.apply(self.references.root, value)?.violations)
    }

    pub fn violations_of_part(&mut self, part: &Schema, value: &Value) -> Result<Vec<Violation>, Undecided> {
        self.start();
        Ok(self.keywords(part, value)?.violations)
    }

    /// Those of `values` that a part rejects, by position.
    pub fn rejected(&mut self, part: &Schema, values: &[Value]) -> Result<FxHashSet<usize>, Undecided> {
        self.start();
        let mut rejected = FxHashSet::default();
        for (position, value) in values.iter().enumerate() {
            rejected.extend((!self.keywords(part, value)?.fits()).then_some(position));
        }
        Ok(rejected)
    }

    /// What is known by address is dropped, since the values of an earlier call may be gone.
    fn start(&mut self) {
        (self.scope, self.path, self.known, self.assertions.enums) = Default::default();
    }

    fn apply(&mut self, schema: &Value, value: &Value) -> Result<Outcome, Undecided> {
        let mut outcome = Outcome::default();
        match schema {
            Value::Object(schema) => return self.keywords(schema, value),
            Value::Bool(false) => self.reject(&mut outcome, "no value is allowed here".to_owned()),
            _ => {}
        }
        Ok(outcome)
    }

    fn keywords(&mut self, schema: &Schema, value: &Value) -> Result<Outcome, Undecided> {
        if self.steps_left == 0 || self.scope.len() == limits::VALIDATION_DEPTH {
            return Err(Undecided("its references go too deep or round in circles".to_owned()));
        }
        self.steps_left -= 1;
        self.scope.push(self.references.base(schema));
        let mut outcome = Outcome::default();
        self.referred(schema, value, &mut outcome)?;
        if !self.dialect.is_bare_reference(schema) {
            for message in self.assertions.breaches(schema, value)? {
                self.reject(&mut outcome, message);
            }
            self.combined(schema, value, &mut outcome)?;
            match value {
                Value::Array(items) => self.items(schema, items, &mut outcome)?,
                Value::Object(members) => {
                    self.presence(schema, members, value, &mut outcome)?;
                    self.properties(schema, members, &mut outcome)?;
                }
                _ => {}
            }
        }
        self.scope.pop();
        Ok(outcome)
    }

    fn referred(&mut self, schema: &Schema, value: &Value, outcome: &mut Outcome) -> Result<(), Undecided> {
        for keyword in ["$ref", "$dynamicRef", "$recursiveRef"] {
            let Some(Value::String(reference)) = self.dialect.keyword(schema, keyword) else { continue };
            let target = match keyword {
                "$ref" => self.references.target(schema, reference),
                _ => self.references.dynamic_target(schema, reference, &self.scope),
            };
            let target =
                target.ok_or_else(|| Undecided(format!("the reference {} leads nowhere", quoted(reference))))?;
            let key = (std::ptr::from_ref(target), std::ptr::from_ref(value));
            if self.references.are_dynamic() || !self.known.contains_key(&key) {
                let referred = self.apply(target, value)?;
                self.known.insert(key, referred);
            }
            outcome.join(&self.known[&key]);
        }
        Ok(())
    }

    fn combined(&mut self, schema: &Schema, value: &Value, outcome: &mut Outcome) -> Result<(), Undecided> {
        for branch in schema.get("allOf").and_then(Value::as_array).into_iter().flatten() {
            outcome.join(&self.apply(branch, value)?);
        }
        for keyword in ["anyOf", "oneOf"] {
            let Some(Value::Array(branches)) = schema.get(keyword) else { continue };
            let mut fitting = 0;
            for branch in branches {
                let branch = self.apply(branch, value)?;
                if branch.fits() {
                    outcome.join(&branch);
                    fitting += 1;
                }
            }
            if fitting == 0 || fitting > 1 && keyword == "oneOf" {
                let count = if fitting == 0 { "none" } else { "more than one" };
                self.reject(outcome, format!("{} fits {count} of the alternatives", describe(value)));
            }
        }
        if let Some(forbidden) = schema.get("not")
            && self.apply(forbidden, value)?.fits()
        {
            self.reject(outcome, format!("{} is ruled out", describe(value)));
        }
        if let Some(condition) = self.dialect.keyword(schema, "if") {
            let condition = self.apply(condition, value)?;
            if condition.fits() {
                outcome.join(&condition);
            }
            if let Some(branch) = schema.get(if condition.fits() { "then" } else { "else" }) {
                outcome.join(&self.apply(branch, value)?);
            }
        }
        Ok(())
    }

    fn items(&mut self, schema: &Schema, items: &[Value], outcome: &mut Outcome) -> Result<(), Undecided> {
        let dialect = self.dialect;
        let (leading, rest) = match (dialect.keyword(schema, "prefixItems"), schema.get("items")) {
            (_, Some(Value::Array(leading))) => (leading.as_slice(), dialect.keyword(schema, "additionalItems")),
            (leading, rest) => (leading.and_then(Value::as_array).map_or(&[][..], Vec::as_slice), rest),
        };
        let (wanted, mut found) = (dialect.keyword(schema, "contains"), 0.0);
        for (position, item) in items.iter().enumerate() {
            let step = position.to_string();
            if let Some(wanted) = wanted
                && self.member(&step, wanted, item)?.is_empty()
            {
                found += 1.0;
                outcome.evaluated.extend((dialect == Dialect::Draft2020).then_some(position));
            }
            let left_over =
                dialect.keyword(schema, "unevaluatedItems").filter(|_| !outcome.evaluated.contains(&position));
            if let Some(own) = leading.get(position).or(rest).or(left_over) {
                outcome.add(&self.member(&step, own, item)?);
                outcome.evaluated.insert(position);
            }
        }
        let bound = |keyword: &str| dialect.keyword(schema, keyword)?.as_f64();
        let is_short = found < bound("minContains").unwrap_or(1.0);
        if wanted.is_some() && (is_short || bound("maxContains").is_some_and(|most| found > most)) {
            let amount = if is_short { "few" } else { "many" };
            self.reject(outcome, format!("the list has too {amount} items that fit `contains`"));
        }
        Ok(())
    }

    /// What an object must hold, always or because of what else it holds.
    fn presence(
        &mut self,
        schema: &Schema,
        members: &Schema,
        object: &Value,
        outcome: &mut Outcome,
    ) -> Result<(), Undecided> {
        let mut needed: Vec<&str> = required(schema).collect();
        for keyword in ["dependencies", "dependentRequired", "dependentSchemas"] {
            let demands = self.dialect.keyword(schema, keyword).and_then(Value::as_object).into_iter().flatten();
            for (_, demand) in demands.filter(|(name, _)| members.contains_key(*name)) {
                match demand {
                    Value::Array(names) => needed.extend(names.iter().filter_map(Value::as_str)),
                    _ => outcome.join(&self.apply(demand, object)?),
                }
            }
        }
        for name in needed.into_iter().filter(|name| !members.contains_key(*name)) {
            let path = [self.path.as_slice(), &[name.to_owned()]].concat();
            outcome.add(&[Violation { path, message: format!("{} is missing", quoted(name)), missing: true }]);
        }
        Ok(())
    }

    fn properties(&mut self, schema: &Schema, members: &Schema, outcome: &mut Outcome) -> Result<(), Undecided> {
        let dialect = self.dialect;
        for (position, (name, member)) in members.iter().enumerate() {
            let mut own: Vec<&Value> = schema.get("properties").and_then(|named| named.get(name)).into_iter().collect();
            for (pattern, matching) in schema.get("patternProperties").and_then(Value::as_object).into_iter().flatten()
            {
                own.extend(self.assertions.is_match(pattern, name)?.then_some(matching));
            }
            let left_over =
                dialect.keyword(schema, "unevaluatedProperties").filter(|_| !outcome.evaluated.contains(&position));
            let other = schema.get("additionalProperties").or(left_over).filter(|_| own.is_empty());
            let is_allowed = match dialect.keyword(schema, "propertyNames") {
                Some(names) => self.allows_name(names, name)?,
                None => true,
            };
            if !is_allowed || other.is_some_and(|other| other == false) {
                self.reject(outcome, format!("the property {} is not allowed", quoted(name)));
            }
            for own in own.into_iter().chain(other.filter(|other| *other != false)) {
                outcome.add(&self.member(name, own, member)?);
                outcome.evaluated.insert(position);
            }
        }
        Ok(())
    }

    fn allows_name(&mut self, schema: &Value, name: &str) -> Result<bool, Undecided> {
        // Outcomes are known by a value's address, and the next name may get this one's.
        let known = std::mem::take(&mut self.known);
        let outcome = self.apply(schema, &Value::from(name));
        self.known = known;
        Ok(outcome?.fits())
    }

    fn member(&mut self, step: &str, schema: &Value, value: &Value) -> Result<Vec<Violation>, Undecided> {
        self.path.push(step.to_owned());
        let outcome = self.apply(schema, value)?;
        self.path.pop();
        Ok(outcome.violations)
    }

    fn reject(&self, outcome: &mut Outcome, message: String) {
        outcome.add(&[Violation::new(self.path.clone(), message)]);
    }
}
