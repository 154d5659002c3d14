//! The methods that constrain strings, numbers and arrays, such as `min`.

use super::{formats, is_among};
use crate::infer::constants::json_number;
use crate::infer::libraries::Call;
use crate::infer::libraries::imports::Library;
use crate::infer::libraries::model::{Kind, Node, Rewrite, SchemaId};
use crate::infer::libraries::patterns::escaped;
use crate::infer::site::Exact;
use crate::schema::Kinds;

pub const MAX_SAFE_INTEGER: i64 = (1 << 53) - 1;

/// The functions whose results go into `schema.check(…)`.
const CHECKS: &str = "lt lte gt gte minimum maximum positive negative nonpositive nonnegative multipleOf minLength \
    maxLength length regex lowercase uppercase includes startsWith endsWith trim toLowerCase toUpperCase normalize \
    slugify overwrite refine superRefine check describe meta";

pub fn is_check(function: &str) -> bool {
    is_among(function, CHECKS)
}

/// The method that does what a check does.
pub fn method_for(check: &str) -> &str {
    match check {
        "minimum" | "minLength" => "min",
        "maximum" | "maxLength" => "max",
        "check" => "refine",
        same => same,
    }
}

/// A copy of `receiver` with the constraint that the call names.
pub fn apply(call: &mut Call<'_, '_>, receiver: SchemaId) -> Exact<SchemaId> {
    let id = call.copy(receiver)?;

    match call.constants.kind(id)? {
        Kind::Primitive(Kinds::STRING) => constrain_string(call, id)?,
        Kind::Primitive(Kinds::NUMBER | Kinds::INTEGER) => constrain_number(call, id)?,
        Kind::Array(_) => constrain_length(call, id, ["minItems", "maxItems"])?,
        // JSON Schema cannot compare dates, so these count as refinements.
        Kind::Date if matches!(call.name, "min" | "max") => {}
        _ => return Err(call.unknown()),
    }
    Ok(id)
}

/// `z.int()` and the like.
pub fn sized_number(call: &mut Call<'_, '_>) -> SchemaId {
    let id = call.add(Kind::Primitive(Kinds::INTEGER));
    let name = call.name;
    let node = call.node(id);

    match name {
        "int32" => limit(node, i32::MIN, i32::MAX),
        "uint32" => limit(node, u32::MIN, u32::MAX),
        "float32" => {
            node.kind = Kind::Primitive(Kinds::NUMBER);
            limit(node, f64::from(f32::MIN), f64::from(f32::MAX));
        }
        _ => limit(node, -MAX_SAFE_INTEGER, MAX_SAFE_INTEGER),
    }
    id
}

fn limit<Bound: Into<serde_json::Value>>(node: &mut Node<'_>, minimum: Bound, maximum: Bound) {
    node.constrain("minimum", minimum);
    node.constrain("maximum", maximum);
}

fn constrain_number(call: &mut Call<'_, '_>, id: SchemaId) -> Exact<()> {
    let (keyword, bound) = match call.name {
        "min" | "gte" => ("minimum", call.number(0)?),
        "max" | "lte" => ("maximum", call.number(0)?),
        "gt" => ("exclusiveMinimum", call.number(0)?),
        "lt" => ("exclusiveMaximum", call.number(0)?),
        "positive" => ("exclusiveMinimum", 0.0),
        "negative" => ("exclusiveMaximum", 0.0),
        "nonnegative" => ("minimum", 0.0),
        "nonpositive" => ("maximum", 0.0),
        "multipleOf" | "step" => ("multipleOf", call.number(0)?.abs()),
        "finite" => return Ok(()),
        "int" | "safe" => {
            // In zod 4 both mean a safe integer. In zod 3 each means one half of that.
            let (name, is_zod_4) = (call.name, call.library == Library::Zod4);
            if is_zod_4 || name == "int" {
                call.node(id).kind = Kind::Primitive(Kinds::INTEGER);
            }
            if is_zod_4 || name == "safe" {
                limit(call.node(id), -MAX_SAFE_INTEGER, MAX_SAFE_INTEGER);
            }
            return Ok(());
        }
        _ => return Err(call.unknown()),
    };

    let is_no_limit = match keyword {
        "minimum" | "exclusiveMinimum" => bound == f64::NEG_INFINITY,
        "maximum" | "exclusiveMaximum" => bound == f64::INFINITY,
        _ => false,
    };
    match json_number(bound) {
        Some(number) if keyword != "multipleOf" || bound > 0.0 => {
            call.node(id).constrain(keyword, number)
        }
        _ if is_no_limit => {}
        _ => return Err(call.refuse("leaves no number that fits", "Give another bound.")),
    }
    Ok(())
}

fn constrain_string(call: &mut Call<'_, '_>, id: SchemaId) -> Exact<()> {
    let pattern = match call.name {
        "min" | "max" | "length" | "nonempty" => {
            constrain_length(call, id, ["minLength", "maxLength"])?;
            exclude_padding(call.node(id));
            return Ok(());
        }
        "trim" => {
            call.node(id).rewrite = Some(Rewrite::Trim);
            return Ok(());
        }
        "toLowerCase" | "toUpperCase" | "normalize" | "slugify" => {
            call.node(id).rewrite.get_or_insert(Rewrite::Other);
            return Ok(());
        }
        "regex" => call.pattern(&call.argument(0)?)?,
        "startsWith" => format!("^{}", escaped(&call.text(0)?)),
        "endsWith" => format!("{}$", escaped(&call.text(0)?)),
        "includes" => match call.option(1, "position")? {
            Some(position) => {
                let skipped = position.to_json()?.as_u64().ok_or_else(|| call.unknown())?;
                format!(r"^[\s\S]{{{skipped},}}{}", escaped(&call.text(0)?))
            }
            None => escaped(&call.text(0)?),
        },
        "lowercase" => "^[^A-Z]*$".to_owned(),
        "uppercase" => "^[^a-z]*$".to_owned(),
        format => return formats::constrain(call, id, format),
    };

    call.node(id).constrain("pattern", pattern);
    Ok(())
}

/// After `trim`, white space at the ends does not count towards the least length.
fn exclude_padding(node: &mut Node<'_>) {
    if node.rewrite != Some(Rewrite::Trim) {
        return;
    }

    match node
        .constraints
        .get("minLength")
        .and_then(|least| least.as_u64())
    {
        None | Some(0) => {}
        Some(1) => node.constrain("pattern", r"\S"),
        Some(least) => node.constrain("pattern", format!(r"\S[\s\S]{{{},}}\S", least - 2)),
    }
}

fn constrain_length(call: &mut Call<'_, '_>, id: SchemaId, [least, most]: [&str; 2]) -> Exact<()> {
    let (minimum, maximum) = match call.name {
        "nonempty" => (1.0, f64::INFINITY),
        "min" => (call.number(0)?, f64::INFINITY),
        "max" => (0.0, call.number(0)?),
        "length" => (call.number(0)?, call.number(0)?),
        _ => return Err(call.unknown()),
    };
    if maximum < 0.0 || minimum == f64::INFINITY {
        return Err(call.refuse("leaves no length that fits", "Give another bound."));
    }

    if minimum > 0.0 {
        call.node(id).constrain(least, json_number(minimum.ceil()));
    }
    if maximum.is_finite() {
        call.node(id).constrain(most, json_number(maximum.floor()));
    }
    Ok(())
}
