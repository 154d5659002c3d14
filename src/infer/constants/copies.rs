//! The parts that a new object or array shares with others. After `copy = { ...base }`, `copy.a` is `base.a`.

use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_ecma_ast::{
    ArrayLit, AssignExpr, Expr, ExprOrSpread, Id, ObjectLit, Pat, Prop, PropOrSpread, VarDeclarator,
};
use swc_ecma_visit::{Visit, VisitWith};

use crate::parse::script::Script;
use crate::parse::script::syntax::{
    as_call, as_member, bindings, key_name, member_name, unwrapped,
};
use crate::semantic::usage::Access;

/// A path of keys. `None` is a key that is not known, such as the index of an item.
type Steps = Vec<Option<Atom>>;

/// The shared parts of each variable of a script.
#[derive(Default)]
pub struct Copies {
    shares: FxHashMap<Id, Vec<Share>>,
    /// The paths in each variable that code assigns, as in `copy.a = { ...copy.a }`. They are shared no longer.
    replaced: FxHashMap<Id, Vec<Steps>>,
}

struct Share {
    /// The keys from the variable down to the place that holds or copies `source`.
    steps: Steps,
    source: Access,
    kind: Sharing,
}

enum Sharing {
    /// `{ key: source }`
    Itself,
    /// `{ ...source, key: other }`
    Members { except: Vec<Atom> },
    /// `[...source]`
    Items,
}

/// A variable, or a place inside one, that is given a value.
struct Place {
    variable: Id,
    steps: Steps,
}

impl Copies {
    pub fn of(script: &Script) -> Self {
        let mut copies = Self::default();
        script.module.visit_with(&mut copies);
        copies
    }

    /// Other ways to reach the object that `access` leads to. It looks at no more than `most` of them.
    pub fn originals(&self, access: &Access, most: usize) -> Vec<Access> {
        let variable = access.root.to_id();
        let Some(shares) = self.shares.get(&variable) else {
            return Vec::new();
        };

        if let Some(replaced) = self.replaced.get(&variable) {
            let mut replaced = replaced.iter().take(most);
            if replaced.any(|steps| access.steps.starts_with(steps)) {
                return Vec::new();
            }
        }

        shares
            .iter()
            .take(most)
            .filter_map(|share| share.original(&access.steps))
            .collect()
    }

    /// Records what `place` shares with other variables once it holds `value`.
    fn add(&mut self, place: &Place, value: &Expr) {
        if let Some((callee, arguments)) = as_call(value) {
            self.add_call(place, callee, arguments);
            return;
        }

        match unwrapped(value) {
            Expr::Object(object) => self.add_object(place, object),
            Expr::Array(array) => self.add_array(place, array),
            other => {
                // A whole variable, as in `name = other`, is an alias and no copy.
                if !place.steps.is_empty() {
                    self.share(place, other, Sharing::Itself);
                }
            }
        }
    }

    fn add_object(&mut self, place: &Place, object: &ObjectLit) {
        // A key overrides the spreads before it, so the walk goes backwards.
        let mut later_keys = Vec::new();

        for entry in object.props.iter().rev() {
            match entry {
                PropOrSpread::Spread(spread) => {
                    let except = later_keys.clone();
                    self.share(place, &spread.expr, Sharing::Members { except });
                }
                PropOrSpread::Prop(property) => {
                    if let Some(key) = self.add_property(place, property) {
                        later_keys.push(key);
                    }
                }
            }
        }
    }

    /// Returns the key of the property, if that is known.
    fn add_property(&mut self, object: &Place, property: &Prop) -> Option<Atom> {
        match property {
            Prop::KeyValue(pair) => {
                let key = key_name(&pair.key);
                self.add(&object.child(key.clone()), &pair.value);
                key
            }
            Prop::Shorthand(name) => {
                let key = Some(name.sym.clone());
                self.add(&object.child(key.clone()), &Expr::Ident(name.clone()));
                key
            }
            _ => None,
        }
    }

    fn add_array(&mut self, place: &Place, array: &ArrayLit) {
        for element in array.elems.iter().flatten() {
            if element.spread.is_some() {
                self.share(place, &element.expr, Sharing::Items);
            } else {
                self.add(&place.child(None), &element.expr);
            }
        }
    }

    /// `Object.assign({}, source)`, `Array.from(source)`, `source.slice()` and the like.
    fn add_call(&mut self, place: &Place, callee: &Expr, arguments: &[ExprOrSpread]) {
        let Some(member) = as_member(callee) else {
            return;
        };
        let Some(method) = member_name(&member.prop) else {
            return;
        };
        let owner = member.obj.as_ident().map(|owner| owner.sym.as_str());

        match (owner, method.as_str()) {
            (Some("Object"), "assign") => self.add_object_assign(place, arguments),
            (Some("Array"), "from") | (Some("Object"), "values") if arguments.len() == 1 => {
                self.share(place, &arguments[0].expr, Sharing::Items);
            }
            (_, "slice" | "concat" | "filter" | "toSorted" | "toReversed") => {
                self.share(place, &member.obj, Sharing::Items);
            }
            _ => {}
        }
    }

    fn add_object_assign(&mut self, place: &Place, arguments: &[ExprOrSpread]) {
        let mut later_keys = Vec::new();

        for argument in arguments.iter().rev() {
            let except = later_keys.clone();
            self.share(place, &argument.expr, Sharing::Members { except });

            if let Some(object) = argument.expr.as_object() {
                later_keys.extend(object.props.iter().filter_map(written_key));
            }
        }
    }

    fn share(&mut self, place: &Place, source: &Expr, kind: Sharing) {
        let Some(source) = Access::of(source) else {
            return;
        };

        let shares = self.shares.entry(place.variable.clone()).or_default();
        shares.push(Share {
            steps: place.steps.clone(),
            source,
            kind,
        });
    }
}

impl Visit for Copies {
    fn visit_var_declarator(&mut self, variable: &VarDeclarator) {
        variable.visit_children_with(self);
        let Some(value) = &variable.init else { return };

        if let Pat::Ident(name) = &variable.name {
            self.add(&Place::variable(name.to_id()), value);
            return;
        }

        // `const { type, ...rest } = source`
        for binding in bindings(&variable.name) {
            if !binding.is_rest || binding.steps.len() != 1 {
                continue;
            }
            let kind = if variable.name.is_array() {
                Sharing::Items
            } else {
                Sharing::Members { except: Vec::new() }
            };
            self.share(&Place::variable(binding.name.to_id()), value, kind);
        }
    }

    fn visit_assign_expr(&mut self, assignment: &AssignExpr) {
        assignment.visit_children_with(self);

        if let Some(name) = assignment.left.as_ident() {
            self.add(&Place::variable(name.to_id()), &assignment.right);
        } else if let Some(target) = assigned_member(assignment) {
            let replaced = self.replaced.entry(target.root.to_id()).or_default();
            replaced.push(target.steps);
        }
    }
}

impl Place {
    fn variable(variable: Id) -> Self {
        Self {
            variable,
            steps: Vec::new(),
        }
    }

    fn child(&self, key: Option<Atom>) -> Self {
        Self {
            variable: self.variable.clone(),
            steps: [self.steps.as_slice(), &[key]].concat(),
        }
    }
}

impl Share {
    /// What the variable has under `steps`, if it comes from this source.
    fn original(&self, steps: &[Option<Atom>]) -> Option<Access> {
        let (start, rest) = steps.split_at_checked(self.steps.len())?;
        let mut key_pairs = self.steps.iter().zip(start);
        if !key_pairs.all(|(own, asked)| own.is_none() || asked.is_none() || own == asked) {
            return None;
        }

        match (&self.kind, rest) {
            (Sharing::Itself, _) => Some(self.source.then(rest)),
            // The copy itself is a new object. Only its parts are shared.
            (_, []) => None,
            (Sharing::Members { except }, [Some(key), ..]) if except.contains(key) => None,
            (Sharing::Members { .. }, _) => Some(self.source.then(rest)),
            // The item may have had any index in the source.
            (Sharing::Items, [_, below @ ..]) => Some(self.source.then(&[None]).then(below)),
        }
    }
}

/// The `key` of `key: value`.
fn written_key(entry: &PropOrSpread) -> Option<Atom> {
    key_name(&entry.as_prop()?.as_key_value()?.key)
}

/// The `a.b` of `a.b = value`.
fn assigned_member(assignment: &AssignExpr) -> Option<Access> {
    let member = assignment.left.as_simple()?.as_member()?;
    let object = Access::of(&member.obj)?;

    Some(object.then(&[member_name(&member.prop)]))
}
