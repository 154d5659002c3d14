//! The parts that a new object or array shares with others. After `copy = { ...base }`, `copy.a` is `base.a`.

use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_ecma_ast::{AssignExpr, Expr, Id, Pat, Prop, PropOrSpread, VarDeclarator};
use swc_ecma_visit::{Visit, VisitWith};

use crate::parse::script::Script;
use crate::parse::script::syntax::{
    as_call, as_member, bindings, key_name, member_name, unwrapped,
};
use crate::semantic::usage::Access;

type Steps = Vec<Option<Atom>>;

/// The shared parts of each variable of a script.
#[derive(Default)]
pub struct Copies {
    shares: FxHashMap<Id, Vec<Share>>,
    /// The paths in each variable that code assigns, as in `copy.a = { ...copy.a }`.
    replaced: FxHashMap<Id, Vec<Steps>>,
}

struct Share {
    /// The keys from the variable down to the place that holds or copies `source`.
    place: Steps,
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

impl Copies {
    pub fn of(script: &Script) -> Self {
        let mut copies = Self::default();
        script.module.visit_with(&mut copies);
        copies
    }

    /// Other ways to reach the object that `access` leads to.
    pub fn originals(&self, access: &Access, most: usize) -> Vec<Access> {
        let name = access.root.to_id();
        let mut replaced = self.replaced.get(&name).into_iter().flatten().take(most);
        if replaced.any(|steps| access.steps.starts_with(steps)) {
            return Vec::new();
        }

        let shares = self.shares.get(&name).into_iter().flatten().take(most);
        shares
            .filter_map(|share| share.original(&access.steps))
            .collect()
    }

    fn add(&mut self, name: &Id, place: &[Option<Atom>], value: &Expr) {
        let inside = |key: Option<Atom>| [place, &[key]].concat();

        match unwrapped(value) {
            Expr::Object(object) => {
                let mut later_keys = Vec::new();
                for property in object.props.iter().rev() {
                    match property {
                        PropOrSpread::Spread(spread) => {
                            self.share(
                                name,
                                place,
                                &spread.expr,
                                Sharing::Members {
                                    except: later_keys.clone(),
                                },
                            );
                        }
                        PropOrSpread::Prop(property) => match &**property {
                            Prop::KeyValue(pair) => {
                                later_keys.extend(key_name(&pair.key));
                                self.add(name, &inside(key_name(&pair.key)), &pair.value);
                            }
                            Prop::Shorthand(short) => {
                                later_keys.push(short.sym.clone());
                                self.add(
                                    name,
                                    &inside(Some(short.sym.clone())),
                                    &Expr::Ident(short.clone()),
                                );
                            }
                            _ => {}
                        },
                    }
                }
            }
            Expr::Array(array) => {
                for element in array.elems.iter().flatten() {
                    match element.spread {
                        Some(_) => self.share(name, place, &element.expr, Sharing::Items),
                        None => self.add(name, &inside(None), &element.expr),
                    }
                }
            }
            call @ (Expr::Call(_) | Expr::OptChain(_)) if as_call(call).is_some() => {
                self.add_call(name, place, call)
            }
            other if !place.is_empty() => self.share(name, place, other, Sharing::Itself),
            _ => {}
        }
    }

    /// `Object.assign({}, source)`, `Array.from(source)`, `source.slice()` and the like.
    fn add_call(&mut self, name: &Id, place: &[Option<Atom>], call: &Expr) {
        let Some((callee, arguments)) = as_call(call) else {
            return;
        };
        let Some(member) = as_member(callee) else {
            return;
        };
        let owner = member.obj.as_ident().map_or("", |owner| &*owner.sym);

        match (owner, member_name(&member.prop).as_deref()) {
            ("Object", Some("assign")) => {
                let mut except = Vec::new();
                for argument in arguments.iter().rev() {
                    self.share(
                        name,
                        place,
                        &argument.expr,
                        Sharing::Members {
                            except: except.clone(),
                        },
                    );
                    let properties = argument
                        .expr
                        .as_object()
                        .into_iter()
                        .flat_map(|object| &object.props);
                    except.extend(
                        properties.filter_map(|property| {
                            key_name(&property.as_prop()?.as_key_value()?.key)
                        }),
                    );
                }
            }
            ("Array", Some("from")) | ("Object", Some("values")) if arguments.len() == 1 => {
                self.share(name, place, &arguments[0].expr, Sharing::Items);
            }
            (_, Some("slice" | "concat" | "filter" | "toSorted" | "toReversed")) => {
                self.share(name, place, &member.obj, Sharing::Items);
            }
            _ => {}
        }
    }

    fn share(&mut self, name: &Id, place: &[Option<Atom>], source: &Expr, kind: Sharing) {
        if let Some(source) = Access::of(source) {
            self.shares.entry(name.clone()).or_default().push(Share {
                place: place.to_vec(),
                source,
                kind,
            });
        }
    }
}

impl Visit for Copies {
    fn visit_var_declarator(&mut self, variable: &VarDeclarator) {
        variable.visit_children_with(self);
        let Some(value) = &variable.init else { return };

        if let Pat::Ident(name) = &variable.name {
            return self.add(&name.to_id(), &[], value);
        }
        // `const { type, ...rest } = source`
        for rest in bindings(&variable.name)
            .iter()
            .filter(|binding| binding.is_rest && binding.steps.len() == 1)
        {
            let kind = if variable.name.is_array() {
                Sharing::Items
            } else {
                Sharing::Members { except: Vec::new() }
            };
            self.share(&rest.name.to_id(), &[], value, kind);
        }
    }

    fn visit_assign_expr(&mut self, assignment: &AssignExpr) {
        assignment.visit_children_with(self);

        if let Some(name) = assignment.left.as_ident() {
            self.add(&name.to_id(), &[], &assignment.right);
        } else if let Some(member) = assignment
            .left
            .as_simple()
            .and_then(|target| target.as_member())
            && let Some(object) = Access::of(&member.obj)
        {
            let target = object.then(&[member_name(&member.prop)]);
            self.replaced
                .entry(target.root.to_id())
                .or_default()
                .push(target.steps);
        }
    }
}

impl Share {
    /// What the variable has under `steps`, if it comes from this source.
    fn original(&self, steps: &[Option<Atom>]) -> Option<Access> {
        let (place, rest) = steps.split_at_checked(self.place.len())?;
        let may_match = |(own, asked): (&Option<Atom>, &Option<Atom>)| {
            own.is_none() || asked.is_none() || own == asked
        };
        if !self.place.iter().zip(place).all(may_match) {
            return None;
        }

        match (&self.kind, rest) {
            (Sharing::Itself, _) => Some(self.source.then(rest)),
            (_, []) => None,
            (Sharing::Members { except }, [Some(key), ..]) if except.contains(key) => None,
            (Sharing::Members { .. }, _) => Some(self.source.then(rest)),
            (Sharing::Items, [_, below @ ..]) => Some(self.source.then(&[None]).then(below)),
        }
    }
}
