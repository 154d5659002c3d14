//! Works out the values of expressions.

use ruff_python_ast::{
    self as ast, BoolOp, CmpOp, Expr, FStringPart, InterpolatedStringElement, Number, Operator,
    UnaryOp,
};

use super::value::{Object, Value};
use super::{Jump, Traced, Tracer};

/// Text counts against the limit on steps as one for each so many bytes.
const BYTES_PER_STEP: usize = 64;

impl<'a> Tracer<'a, '_> {
    pub fn evaluate(&mut self, expr: &'a Expr) -> Traced<Value<'a>> {
        self.nested(|tracer| tracer.expression(expr))
    }

    fn expression(&mut self, expr: &'a Expr) -> Traced<Value<'a>> {
        match expr {
            Expr::NoneLiteral(_) => Ok(Value::None),
            Expr::EllipsisLiteral(_) => Ok(Value::Ellipsis),
            Expr::BooleanLiteral(literal) => Ok(Value::Bool(literal.value)),
            Expr::NumberLiteral(literal) => Ok(number(&literal.value)),
            Expr::StringLiteral(literal) => self.new_text(literal.value.to_str()),
            Expr::FString(string) => self.f_string(string),

            Expr::List(ast::ExprList { elts, .. })
            | Expr::Tuple(ast::ExprTuple { elts, .. })
            | Expr::Set(ast::ExprSet { elts, .. }) => self.list(elts),
            Expr::Dict(dict) => self.dict(dict),
            Expr::ListComp(_) | Expr::SetComp(_) | Expr::DictComp(_) | Expr::Generator(_) => {
                self.comprehension(expr)
            }

            Expr::Name(name) => Ok(self.variable(&name.id)),
            Expr::Attribute(attribute) => {
                let object = self.evaluate(&attribute.value)?;
                self.attribute(&object, &attribute.attr)
            }
            Expr::Subscript(subscript) => self.subscript(subscript),
            Expr::Call(call) => self.call_expression(call),
            Expr::Lambda(lambda) => self.lambda(lambda),
            Expr::Await(awaited) => self.evaluate(&awaited.value),
            Expr::Named(named) => {
                let value = self.evaluate(&named.value)?;
                self.assign(&named.target, value.clone())?;
                Ok(value)
            }

            Expr::UnaryOp(operation) => self.unary(operation),
            Expr::BinOp(operation) => {
                let left = self.evaluate(&operation.left)?;
                let right = self.evaluate(&operation.right)?;
                self.operate(&left, operation.op, &right)
            }
            Expr::BoolOp(operation) => self.short_circuit(operation.op, &operation.values),
            Expr::Compare(comparison) => self.comparison(comparison),
            Expr::If(choice) => self.conditional(choice),

            Expr::Yield(ast::ExprYield { value, .. }) => self.pause(value.as_deref()),
            Expr::YieldFrom(source) => self.pause(Some(&source.value)),
            _ => Ok(Value::Unknown),
        }
    }

    pub(super) fn new_text(&mut self, text: &str) -> Traced<Value<'a>> {
        self.spend(text.len() / BYTES_PER_STEP)?;
        Ok(Value::text(text))
    }

    fn f_string(&mut self, string: &'a ast::ExprFString) -> Traced<Value<'a>> {
        let mut pieces = Vec::new();

        for part in &string.value {
            match part {
                FStringPart::Literal(literal) => pieces.push(Value::text(&literal.value)),
                FStringPart::FString(string) => {
                    for element in &string.elements {
                        pieces.push(self.f_string_element(element)?);
                    }
                }
            }
        }
        self.concatenate(&pieces, "")
    }

    fn f_string_element(&mut self, element: &'a InterpolatedStringElement) -> Traced<Value<'a>> {
        let field = match element {
            InterpolatedStringElement::Literal(literal) => return self.new_text(&literal.value),
            InterpolatedStringElement::Interpolation(field) => field,
        };
        let is_plain =
            field.format_spec.is_none() && field.debug_text.is_none() && field.conversion.is_none();

        match self.evaluate(&field.expression)? {
            Value::Int(number) if is_plain => Ok(Value::text(&number.to_string())),
            text @ Value::Str(_) if is_plain => Ok(text),
            other => self.unknown_from([&other]),
        }
    }

    pub(super) fn concatenate(
        &mut self,
        pieces: &[Value<'a>],
        separator: &str,
    ) -> Traced<Value<'a>> {
        let Some(texts) = pieces.iter().map(Value::as_str).collect::<Option<Vec<_>>>() else {
            return Ok(Value::Unknown);
        };

        let length: usize = texts.iter().map(|text| text.len() + separator.len()).sum();
        self.spend(length / BYTES_PER_STEP)?;
        Ok(Value::text(&texts.join(separator)))
    }

    /// Whether the expression is true, if that is known.
    pub(super) fn condition(&mut self, test: &'a Expr) -> Traced<Option<bool>> {
        let value = self.evaluate(test)?;
        self.truth(&value)
    }

    fn truth(&mut self, value: &Value<'a>) -> Traced<Option<bool>> {
        Ok(match value {
            Value::None => Some(false),
            Value::Bool(is_true) => Some(*is_true),
            Value::Int(number) => Some(*number != 0),
            Value::Str(text) => Some(!text.is_empty()),
            Value::Argv(start) | Value::ArgvLength(start) => self.has_arguments_from(*start)?,
            Value::ParserPart(..) => Some(true),
            Value::Object(id) => match self.heap.get(*id) {
                Object::List(items) => Some(!items.is_empty()),
                Object::Dict(entries) => Some(!entries.is_empty()),
                Object::Function(_) | Object::Parser(_) => Some(true),
                _ => None,
            },
            _ => None,
        })
    }

    /// Whether `sys.argv[index]` exists.
    ///
    /// Many scripts test for an empty command line. The trace follows the run that has arguments.
    fn has_arguments_from(&mut self, index: usize) -> Traced<Option<bool>> {
        if index > 1 {
            self.reads_command_line()?;
            return Ok(None);
        }

        self.handles_no_arguments |= index == 1;
        Ok(Some(true))
    }

    fn unary(&mut self, operation: &'a ast::ExprUnaryOp) -> Traced<Value<'a>> {
        let operand = self.evaluate(&operation.operand)?;

        match (operation.op, &operand) {
            (UnaryOp::Not, _) => Ok(known(self.truth(&operand)?.map(|is_true| !is_true))),
            (UnaryOp::USub, Value::Int(number)) => Ok(Value::Int(number.saturating_neg())),
            (UnaryOp::USub, Value::Float(number)) => Ok(Value::Float(-number)),
            _ => self.unknown_from([&operand]),
        }
    }

    pub(super) fn operate(
        &mut self,
        left: &Value<'a>,
        operator: Operator,
        right: &Value<'a>,
    ) -> Traced<Value<'a>> {
        match (left, operator, right) {
            (Value::Str(_), Operator::Add, Value::Str(_)) => {
                self.concatenate(&[left.clone(), right.clone()], "")
            }
            (Value::Int(left), _, Value::Int(right)) => {
                let result = match operator {
                    Operator::Add => left.checked_add(*right),
                    Operator::Sub => left.checked_sub(*right),
                    Operator::Mult => left.checked_mul(*right),
                    _ => None,
                };
                Ok(result.map_or(Value::Unknown, Value::Int))
            }
            (Value::Object(_), Operator::Add, Value::Object(_)) => self.chain(left, right),
            (_, Operator::BitOr, Value::None) if !left.is_primitive() => {
                Ok(Value::generic_type("typing.Optional", vec![left.clone()]))
            }
            _ => self.unknown_from([left, right]),
        }
    }

    fn short_circuit(&mut self, operator: BoolOp, operands: &'a [Expr]) -> Traced<Value<'a>> {
        let settles = operator == BoolOp::Or;
        let mut rest = operands;

        while let Some(operand) = rest.split_off_first() {
            let value = self.evaluate(operand)?;
            if rest.is_empty() {
                return Ok(value);
            }

            match self.truth(&value)? {
                Some(is_true) if is_true == settles => return Ok(value),
                Some(_) => {}
                None => break,
            }
        }

        for operand in rest {
            let value = self.evaluate_perhaps(operand)?;
            self.lose(&value)?;
        }
        Ok(Value::Unknown)
    }

    fn conditional(&mut self, choice: &'a ast::ExprIf) -> Traced<Value<'a>> {
        match self.condition(&choice.test)? {
            Some(true) => self.evaluate(&choice.body),
            Some(false) => self.evaluate(&choice.orelse),
            None => {
                let one = self.evaluate_perhaps(&choice.body)?;
                let other = self.evaluate_perhaps(&choice.orelse)?;
                self.either(one, &other)
            }
        }
    }

    fn evaluate_perhaps(&mut self, expr: &'a Expr) -> Traced<Value<'a>> {
        let mut value = Value::Unknown;
        self.perhaps(|tracer| {
            value = tracer.evaluate(expr)?;
            Ok(())
        })?;
        Ok(value)
    }

    fn comparison(&mut self, comparison: &'a ast::ExprCompare) -> Traced<Value<'a>> {
        let mut operands = vec![self.evaluate(&comparison.left)?];
        for operand in &comparison.comparators {
            operands.push(self.evaluate(operand)?);
        }

        let holds = match (&*comparison.ops, operands.as_slice()) {
            ([operator], [left, right]) => self.compare(left, *operator, right)?,
            _ => None,
        };
        match holds {
            Some(holds) => Ok(Value::Bool(holds)),
            None => self.unknown_from(&operands),
        }
    }

    fn compare(
        &mut self,
        left: &Value<'a>,
        operator: CmpOp,
        right: &Value<'a>,
    ) -> Traced<Option<bool>> {
        if let (Value::ArgvLength(start), Value::Int(length)) = (left, right) {
            return self.compare_argv_length(length.saturating_add(*start as i64), operator);
        }

        let holds = match operator {
            CmpOp::Eq | CmpOp::NotEq | CmpOp::Is | CmpOp::IsNot => are_equal(left, right),
            CmpOp::In | CmpOp::NotIn => self.contains(right, left)?,
            _ => None,
        };
        let is_negated = matches!(operator, CmpOp::NotEq | CmpOp::IsNot | CmpOp::NotIn);
        Ok(holds.map(|holds| holds != is_negated))
    }

    /// `len(sys.argv) == 1`, and the other ways to ask whether there are any arguments.
    fn compare_argv_length(&mut self, length: i64, operator: CmpOp) -> Traced<Option<bool>> {
        let asks_for_some = match (operator, length) {
            (CmpOp::Gt | CmpOp::NotEq, 1) | (CmpOp::GtE, 2) => true,
            (CmpOp::Eq | CmpOp::LtE, 1) | (CmpOp::Lt, 2) => false,
            _ => return Ok(None),
        };
        Ok(self
            .has_arguments_from(1)?
            .map(|has_some| has_some == asks_for_some))
    }

    fn contains(&mut self, container: &Value<'a>, wanted: &Value<'a>) -> Traced<Option<bool>> {
        let Some(items) = self.items(container)? else {
            return Ok(None);
        };
        let matches: Option<Vec<bool>> = items.iter().map(|item| are_equal(item, wanted)).collect();
        Ok(matches.map(|matches| matches.contains(&true)))
    }

    /// A generator may never go on after a `yield`.
    fn pause(&mut self, yielded: Option<&'a Expr>) -> Traced<Value<'a>> {
        if let Some(yielded) = yielded {
            let value = self.evaluate(yielded)?;
            self.lose(&value)?;
        }

        self.add_result(Value::Unknown)?;
        self.perhaps(|_| Err(Jump::Return))?;
        Ok(Value::Unknown)
    }
}

fn number(literal: &Number) -> Value<'static> {
    match literal {
        Number::Int(integer) => integer.as_i64().map_or(Value::Unknown, Value::Int),
        Number::Float(float) => Value::Float(*float),
        Number::Complex { .. } => Value::Unknown,
    }
}

fn known(truth: Option<bool>) -> Value<'static> {
    truth.map_or(Value::Unknown, Value::Bool)
}

fn are_equal<'a>(left: &Value<'a>, right: &Value<'a>) -> Option<bool> {
    if left.is_primitive() && right.is_primitive() {
        return Some(left.is_same(right));
    }

    match (left, right) {
        (Value::External(_) | Value::Unknown, _) | (_, Value::External(_) | Value::Unknown) => None,
        (Value::None, _) | (_, Value::None) => Some(false),
        _ => None,
    }
}
