//! Whether a value fits a schema. This applies subschemas; `assertions` has the keywords that need none.

mod alternatives;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde_json::{Map, Value};

use super::assertions::{Assertions, breach};
use super::dialect::Dialect;
use super::references::{REFERRING, References};
use super::required;
use super::values::describe;
use crate::base::limits;
use crate::findings::quoted;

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

/// The work that a validator may still do, in all its life.
pub struct Steps(usize);

pub struct Validator<'s> {
    dialect: Dialect,
    references: References<'s>,
    assertions: Assertions,
    steps: Steps,
    /// The base of each schema that is being applied.
    scope: Vec<usize>,
    path: Vec<String>,
    violations: Vec<Violation>,
    /// Whether only the verdict is wanted, so that the first fault ends the work.
    is_quiet: bool,
    /// The outcome of each referred schema on each value, without which references could double the work at each step.
    known: FxHashMap<(*const Value, *const Value, bool), Outcome>,
}

#[derive(Default)]
struct Outcome {
    fails: bool,
    /// The positions of the items or properties that some keyword has judged, if the schema ever asks.
    evaluated: FxHashSet<usize>,
}

impl Violation {
    pub const fn new(path: Vec<String>, message: String) -> Self {
        Self {
            path,
            message,
            missing: false,
        }
    }
}

impl Default for Steps {
    fn default() -> Self {
        Self(limits::VALIDATION_STEPS)
    }
}

impl Steps {
    pub fn spend(&mut self, count: usize) -> Result<(), Undecided> {
        self.0 = self.0.saturating_sub(count);
        if self.0 == 0 {
            Err(Undecided(
                "checking values by it takes too many steps".to_owned(),
            ))
        } else {
            Ok(())
        }
    }
}

impl Outcome {
    fn join(&mut self, other: &Self) {
        self.fails |= other.fails;
        self.evaluated.extend(&other.evaluated);
    }
}

impl<'s> Validator<'s> {
    pub fn new(root: &'s Value) -> Self {
        let references = References::of(root);
        Self {
            dialect: references.dialect,
            assertions: Assertions::new(references.dialect),
            references,
            steps: Steps::default(),
            scope: Vec::new(),
            path: Vec::new(),
            violations: Vec::new(),
            is_quiet: false,
            known: FxHashMap::default(),
        }
    }

    pub fn violations(&mut self, value: &Value) -> Result<Vec<Violation>, Undecided> {
        Dialect::of(self.references.root)
            .ok_or_else(|| Undecided("its dialect is unknown".to_owned()))?;
        self.start(false);
        self.apply(self.references.root, value)?;
        Ok(std::mem::take(&mut self.violations))
    }

    pub fn violations_of_part(
        &mut self,
        part: &'s Schema,
        value: &Value,
    ) -> Result<Vec<Violation>, Undecided> {
        self.start(false);
        self.keywords(part, value)?;
        Ok(std::mem::take(&mut self.violations))
    }

    /// Whether each of `values` fits a schema that was made from parts of the root.
    pub fn verdicts(&mut self, made: &Schema, values: &[Value]) -> Result<Vec<bool>, Undecided> {
        self.start(true);
        let verdicts = values
            .iter()
            .map(|value| Ok(!self.keywords(made, value)?.fails))
            .collect();
        self.assertions.enums.clear();
        verdicts
    }

    /// What is known by address is dropped, since the values of an earlier call may be gone.
    fn start(&mut self, is_quiet: bool) {
        (self.scope, self.path, self.violations, self.known) = Default::default();
        self.is_quiet = is_quiet;
    }

    fn apply(&mut self, schema: &Value, value: &Value) -> Result<Outcome, Undecided> {
        let mut outcome = Outcome::default();
        match schema {
            Value::Object(schema) => return self.keywords(schema, value),
            Value::Bool(false) => self.reject(&mut outcome, None, &|| {
                "no value is allowed here".to_owned()
            }),
            _ => {}
        }
        Ok(outcome)
    }

    fn quietly(&mut self, schema: &Value, value: &Value) -> Result<Outcome, Undecided> {
        let was_quiet = std::mem::replace(&mut self.is_quiet, true);
        let outcome = self.apply(schema, value);
        self.is_quiet = was_quiet;
        outcome
    }

    fn is_settled(&self, outcome: &Outcome) -> bool {
        outcome.fails && (self.is_quiet || self.violations.len() == MOST_VIOLATIONS)
    }

    fn keywords(&mut self, schema: &Schema, value: &Value) -> Result<Outcome, Undecided> {
        const STEPS_OF_A_SCHEMA: usize = 8;
        if self.scope.len() == limits::VALIDATION_DEPTH {
            return Err(Undecided(
                "its references go too deep or round in circles".to_owned(),
            ));
        }
        self.steps.spend(STEPS_OF_A_SCHEMA + schema.len())?;
        self.scope.push(self.references.base(schema));
        let mut outcome = Outcome::default();
        self.referred(schema, value, &mut outcome)?;
        if !self.dialect.is_bare_reference(schema) {
            for (keyword, demand) in schema {
                if !self
                    .assertions
                    .holds(schema, keyword, demand, value, &mut self.steps)?
                {
                    self.reject(&mut outcome, None, &|| {
                        breach(schema, keyword, demand, value)
                    });
                }
            }
            if !self.is_settled(&outcome) {
                self.alternatives(schema, value, &mut outcome)?;
                self.conditions(schema, value, &mut outcome)?;
                match value {
                    Value::Array(items) => self.items(schema, items, &mut outcome)?,
                    Value::Object(members) => {
                        self.presence(schema, members, value, &mut outcome)?;
                        self.properties(schema, members, &mut outcome)?;
                    }
                    _ => {}
                }
            }
        }
        self.scope.pop();
        Ok(outcome)
    }

    fn referred(
        &mut self,
        schema: &Schema,
        value: &Value,
        outcome: &mut Outcome,
    ) -> Result<(), Undecided> {
        for keyword in REFERRING {
            let Some(Value::String(reference)) = self.dialect.keyword(schema, keyword) else {
                continue;
            };
            let target = match keyword {
                "$ref" => self.references.target(schema, reference),
                _ => self
                    .references
                    .dynamic_target(schema, reference, &self.scope),
            };
            let target = target.ok_or_else(|| {
                Undecided(format!("the reference {} leads nowhere", quoted(reference)))
            })?;
            let key = (
                std::ptr::from_ref(target),
                std::ptr::from_ref(value),
                self.is_quiet,
            );
            if self.references.are_dynamic() || !self.known.contains_key(&key) {
                let referred = self.apply(target, value)?;
                self.known.insert(key, referred);
            }
            self.steps
                .spend(reference.len() + self.known[&key].evaluated.len())?;
            outcome.join(&self.known[&key]);
        }
        Ok(())
    }

    fn conditions(
        &mut self,
        schema: &Schema,
        value: &Value,
        outcome: &mut Outcome,
    ) -> Result<(), Undecided> {
        for branch in schema
            .get("allOf")
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
        {
            outcome.join(&self.apply(branch, value)?);
        }
        if let Some(forbidden) = schema.get("not")
            && !self.quietly(forbidden, value)?.fails
        {
            self.reject(outcome, None, &|| {
                format!("{} is ruled out", describe(value))
            });
        }
        if let Some(condition) = self.dialect.keyword(schema, "if") {
            let condition = self.quietly(condition, value)?;
            if !condition.fails {
                outcome.join(&condition);
            }
            if let Some(branch) = schema.get(if condition.fails { "else" } else { "then" }) {
                outcome.join(&self.apply(branch, value)?);
            }
        }
        Ok(())
    }

    fn items(
        &mut self,
        schema: &Schema,
        items: &[Value],
        outcome: &mut Outcome,
    ) -> Result<(), Undecided> {
        let dialect = self.dialect;
        let (leading, rest) = match (dialect.keyword(schema, "prefixItems"), schema.get("items")) {
            (_, Some(Value::Array(leading))) => (
                leading.as_slice(),
                dialect.keyword(schema, "additionalItems"),
            ),
            (leading, rest) => (
                leading
                    .and_then(Value::as_array)
                    .map_or(&[][..], Vec::as_slice),
                rest,
            ),
        };
        let (wanted, left_over) = (
            dialect.keyword(schema, "contains"),
            dialect.keyword(schema, "unevaluatedItems"),
        );
        let mut found = 0.0;
        self.steps.spend(items.len())?;
        for (position, item) in items.iter().enumerate() {
            if let Some(wanted) = wanted
                && !self.quietly(wanted, item)?.fails
            {
                found += 1.0;
                outcome
                    .evaluated
                    .extend((dialect == Dialect::Draft2020).then_some(position));
            }
            let left_over = left_over.filter(|_| !outcome.evaluated.contains(&position));
            if let Some(own) = leading
                .get(position)
                .or(rest)
                .or(left_over)
                .filter(|_| !self.is_settled(outcome))
            {
                self.member(outcome, (position, &position.to_string()), own, item)?;
            }
        }
        let bound = |keyword: &str| dialect.keyword(schema, keyword)?.as_f64();
        let is_short = found < bound("minContains").unwrap_or(1.0);
        if wanted.is_some() && (is_short || bound("maxContains").is_some_and(|most| found > most)) {
            let amount = if is_short { "few" } else { "many" };
            self.reject(outcome, None, &|| {
                format!("the list has too {amount} items that fit `contains`")
            });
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
            for (name, demand) in self
                .dialect
                .keyword(schema, keyword)
                .and_then(Value::as_object)
                .into_iter()
                .flatten()
            {
                self.steps.spend(1)?;
                match demand {
                    _ if !members.contains_key(name) => {}
                    Value::Array(names) => needed.extend(names.iter().filter_map(Value::as_str)),
                    _ => outcome.join(&self.apply(demand, object)?),
                }
            }
        }
        self.steps.spend(needed.len())?;
        for name in needed
            .into_iter()
            .filter(|name| !members.contains_key(*name))
        {
            self.reject(outcome, Some(name), &|| {
                format!("{} is missing", quoted(name))
            });
        }
        Ok(())
    }

    fn properties(
        &mut self,
        schema: &Schema,
        members: &Schema,
        outcome: &mut Outcome,
    ) -> Result<(), Undecided> {
        let (named, patterns) = (
            schema.get("properties"),
            schema.get("patternProperties").and_then(Value::as_object),
        );
        let [names, others, left_over] = [
            "propertyNames",
            "additionalProperties",
            "unevaluatedProperties",
        ]
        .map(|keyword| self.dialect.keyword(schema, keyword));
        for (position, (name, member)) in members.iter().enumerate() {
            if self.is_settled(outcome) {
                break;
            }
            self.steps.spend(1)?;
            let mut own: Vec<&Value> = named
                .and_then(|named| named.get(name))
                .into_iter()
                .collect();
            for (pattern, matching) in patterns.into_iter().flatten() {
                own.extend(
                    self.assertions
                        .is_match(pattern, name, &mut self.steps)?
                        .then_some(matching),
                );
            }
            let other = others
                .or(left_over.filter(|_| !outcome.evaluated.contains(&position)))
                .filter(|_| own.is_empty());
            if other.is_some_and(|other| other == false) || !self.allows_name(names, name)? {
                self.reject(outcome, None, &|| {
                    format!("the property {} is not allowed", quoted(name))
                });
            }
            for own in own.into_iter().chain(other.filter(|other| *other != false)) {
                self.member(outcome, (position, name), own, member)?;
            }
        }
        Ok(())
    }

    fn allows_name(&mut self, schema: Option<&Value>, name: &str) -> Result<bool, Undecided> {
        let Some(schema) = schema else {
            return Ok(true);
        };
        // Outcomes are known by a value's address, and the next name may get this one's.
        let known = std::mem::take(&mut self.known);
        let outcome = self.quietly(schema, &Value::from(name));
        self.known = known;
        Ok(!outcome?.fails)
    }

    fn member(
        &mut self,
        outcome: &mut Outcome,
        (position, step): (usize, &str),
        schema: &Value,
        value: &Value,
    ) -> Result<(), Undecided> {
        self.path.push(step.to_owned());
        outcome.fails |= self.apply(schema, value)?.fails;
        self.path.pop();
        outcome
            .evaluated
            .extend(self.references.asks_what_is_evaluated.then_some(position));
        Ok(())
    }

    fn reject(
        &mut self,
        outcome: &mut Outcome,
        missing: Option<&str>,
        message: &dyn Fn() -> String,
    ) {
        outcome.fails = true;
        if !self.is_settled(outcome) {
            let path = self
                .path
                .iter()
                .cloned()
                .chain(missing.map(str::to_owned))
                .collect();
            self.violations.push(Violation {
                path,
                message: message(),
                missing: missing.is_some(),
            });
        }
    }
}
