//! Traces statements.

use std::mem;

use ruff_python_ast::{self as ast, ExceptHandler, Expr, Stmt};

use super::value::Value;
use super::{Jump, Traced, Tracer};
use crate::parse::python::syntax::{catches, last_name};

const END_OF_INPUT: [&str; 3] = ["EOFError", "Exception", "BaseException"];

impl<'a> Tracer<'a, '_> {
    pub(super) fn block(&mut self, statements: &'a [Stmt]) -> Traced {
        for statement in statements {
            self.nested(|tracer| tracer.statement(statement))?;
        }
        Ok(())
    }

    fn statement(&mut self, statement: &'a Stmt) -> Traced {
        match statement {
            Stmt::Expr(only) => self.evaluate(&only.value).map(drop),
            Stmt::Assign(assign) => self.assign_all(&assign.targets, &assign.value),
            Stmt::AnnAssign(assign) => match &assign.value {
                Some(value) => self.assign_all([&*assign.target], value),
                None => Ok(()),
            },
            Stmt::AugAssign(assign) => self.assign_in_place(assign),
            Stmt::Delete(delete) => delete
                .targets
                .iter()
                .try_for_each(|target| self.delete(target)),

            Stmt::Import(import) => self.import(import),
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::FunctionDef(function) => self.define_function(function),
            Stmt::ClassDef(class) => self.define_class(class),
            Stmt::TypeAlias(alias) => self.assign(&alias.name, Value::Unknown),
            Stmt::Global(global) => {
                for name in &global.names {
                    self.scopes.declare_global(self.scope, name);
                }
                Ok(())
            }
            Stmt::Nonlocal(nonlocal) => {
                for name in &nonlocal.names {
                    self.scopes.declare_nonlocal(self.scope, name);
                }
                Ok(())
            }

            Stmt::If(choice) => self.if_statement(choice),
            Stmt::Match(choice) => self.match_statement(choice),
            Stmt::For(each) => self.in_loop(|tracer| tracer.for_loop(each)),
            Stmt::While(repeat) => self.in_loop(|tracer| tracer.while_loop(repeat)),
            Stmt::With(with) => self.with_statement(with),
            Stmt::Try(attempt) => self.try_statement(attempt),
            Stmt::Assert(assertion) => self.condition(&assertion.test).map(drop),

            Stmt::Return(result) => self.return_statement(result.value.as_deref()),
            Stmt::Raise(raise) => self.raise(raise.exc.as_deref()),
            Stmt::Break(_) => Err(Jump::Break),
            Stmt::Continue(_) => Err(Jump::Continue),
            Stmt::Pass(_) | Stmt::IpyEscapeCommand(_) => Ok(()),
        }
    }

    fn assign_all(
        &mut self,
        targets: impl IntoIterator<Item = &'a Expr>,
        value: &'a Expr,
    ) -> Traced {
        let value = self.evaluate(value)?;
        for target in targets {
            self.assign(target, value.clone())?;
        }
        Ok(())
    }

    pub(super) fn assign(&mut self, target: &'a Expr, value: Value<'a>) -> Traced {
        match target {
            Expr::Name(name) => self.bind(&name.id, value),
            Expr::Attribute(attribute) => {
                let object = self.evaluate(&attribute.value)?;
                self.set_attribute(&object, &attribute.attr, value)
            }
            Expr::Subscript(subscript) => {
                let container = self.evaluate(&subscript.value)?;
                let key = self.evaluate(&subscript.slice)?;
                self.set_item(&container, key, value)
            }
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                self.unpack(elts, &value)
            }
            Expr::Starred(rest) => self.assign(&rest.value, value),
            _ => self.lose(&value),
        }
    }

    fn unpack(&mut self, targets: &'a [Expr], value: &Value<'a>) -> Traced {
        let has_rest = targets.iter().any(Expr::is_starred_expr);
        let items = match self.items(value)? {
            Some(items) if items.len() == targets.len() && !has_rest => items,
            _ => {
                self.lose(value)?;
                vec![Value::Unknown; targets.len()]
            }
        };

        for (target, item) in targets.iter().zip(items) {
            self.nested(|tracer| tracer.assign(target, item))?;
        }
        Ok(())
    }

    fn assign_in_place(&mut self, assign: &'a ast::StmtAugAssign) -> Traced {
        let old = self.evaluate(&assign.target)?;
        let operand = self.evaluate(&assign.value)?;
        let new = self.operate(&old, assign.op, &operand)?;

        // A list changes for all its other names too.
        self.lose(&old)?;
        self.assign(&assign.target, new)
    }

    fn delete(&mut self, target: &'a Expr) -> Traced {
        if let Expr::Subscript(subscript) = target {
            let container = self.evaluate(&subscript.value)?;
            self.lose(&container)?;
        }
        Ok(())
    }

    fn if_statement(&mut self, choice: &'a ast::StmtIf) -> Traced {
        let others = choice.elif_else_clauses.iter();
        let mut clauses = [(Some(&*choice.test), &choice.body)]
            .into_iter()
            .chain(others.map(|clause| (clause.test.as_ref(), &clause.body)));

        // Once one condition is not known, no later clause is certain.
        let mut is_in_doubt = false;
        for (test, body) in &mut clauses {
            let holds = match test {
                Some(test) => self.condition(test)?,
                None => Some(true),
            };
            is_in_doubt |= holds.is_none();

            match holds {
                Some(false) => {}
                Some(true) if is_in_doubt => return self.perhaps(|tracer| tracer.block(body)),
                Some(true) => return self.block(body),
                None => self.perhaps(|tracer| tracer.block(body))?,
            }
        }
        Ok(())
    }

    fn match_statement(&mut self, choice: &'a ast::StmtMatch) -> Traced {
        let subject = self.evaluate(&choice.subject)?;
        self.lose(&subject)?;

        for case in &choice.cases {
            self.perhaps(|tracer| tracer.block(&case.body))?;
        }
        Ok(())
    }

    /// A `break` or `continue` casts no doubt on what follows the loop.
    fn in_loop(&mut self, trace: impl FnOnce(&mut Self) -> Traced) -> Traced {
        let (before, jumps_before) = (self.certainty, self.doubtful_jumps);
        let result = trace(self);

        if !self.frame.may_have_returned {
            (self.certainty, self.doubtful_jumps) = (before, jumps_before);
        }
        match result {
            Err(Jump::Break) => Ok(()),
            other => other,
        }
    }

    fn one_turn(&mut self, body: &'a [Stmt]) -> Traced {
        match self.block(body) {
            Err(Jump::Continue) => Ok(()),
            other => other,
        }
    }

    fn for_loop(&mut self, each: &'a ast::StmtFor) -> Traced {
        self.for_each(&each.target, &each.iter, &mut |tracer| {
            tracer.one_turn(&each.body)
        })?;
        self.perhaps(|tracer| tracer.block(&each.orelse))
    }

    /// Traces `turn` once for each item. Returns whether the items are known.
    pub(super) fn for_each(
        &mut self,
        target: &'a Expr,
        source: &'a Expr,
        turn: &mut dyn FnMut(&mut Self) -> Traced,
    ) -> Traced<bool> {
        let source = self.evaluate(source)?;
        let Some(items) = self.items(&source)? else {
            self.perhaps(|tracer| {
                tracer.assign(target, Value::Unknown)?;
                turn(tracer)
            })?;
            return Ok(false);
        };

        for item in items {
            self.assign(target, item)?;
            turn(self)?;
        }
        Ok(true)
    }

    fn while_loop(&mut self, repeat: &'a ast::StmtWhile) -> Traced {
        if self.condition(&repeat.test)? == Some(true) {
            self.one_turn(&repeat.body)?;
        }
        self.perhaps(|tracer| tracer.one_turn(&repeat.body))?;
        self.perhaps(|tracer| tracer.block(&repeat.orelse))
    }

    fn with_statement(&mut self, with: &'a ast::StmtWith) -> Traced {
        for item in &with.items {
            let manager = self.evaluate(&item.context_expr)?;
            self.lose(&manager)?;
            if let Some(target) = &item.optional_vars {
                self.assign(target, Value::Unknown)?;
            }
        }

        let is_suppress = |item: &ast::WithItem| {
            item.context_expr
                .as_call_expr()
                .is_some_and(|call| last_name(&call.func) == Some("suppress"))
        };
        self.guarded_block(&with.body, with.items.iter().any(is_suppress))
    }

    fn guarded_block(&mut self, body: &'a [Stmt], catches_end_of_input: bool) -> Traced {
        let is_caught = self.catches_end_of_input || catches_end_of_input;
        let was_caught = mem::replace(&mut self.catches_end_of_input, is_caught);

        let result = self.block(body);
        self.catches_end_of_input = was_caught;
        result
    }

    fn try_statement(&mut self, attempt: &'a ast::StmtTry) -> Traced {
        let result = self.guarded_block(&attempt.body, catches(&attempt.handlers, &END_OF_INPUT));

        if matches!(result, Err(Jump::Halt)) {
            return result;
        }
        for ExceptHandler::ExceptHandler(handler) in &attempt.handlers {
            self.perhaps(|tracer| tracer.block(&handler.body))?;
        }

        let result = match result {
            Ok(()) => self.block(&attempt.orelse),
            Err(Jump::Failure) if !attempt.handlers.is_empty() => Ok(()),
            jump => jump,
        };
        if !matches!(result, Err(Jump::Halt)) {
            self.block(&attempt.finalbody)?;
        }
        result
    }

    fn return_statement(&mut self, value: Option<&'a Expr>) -> Traced {
        let value = match value {
            Some(value) => self.evaluate(value)?,
            None => Value::None,
        };
        self.add_result(value)?;
        Err(Jump::Return)
    }

    pub(super) fn add_result(&mut self, mut value: Value<'a>) -> Traced {
        if let Some(earlier) = self.frame.result.take() {
            value = self.either(value, &earlier)?;
        }
        self.frame.result = Some(value);
        Ok(())
    }

    fn raise(&mut self, exception: Option<&'a Expr>) -> Traced {
        let Some(exception) = exception else {
            return Err(Jump::Failure);
        };
        if last_name(exception) == Some("SystemExit") {
            return Err(Jump::Exit);
        }

        // This traces `main` in `raise SystemExit(main())`.
        self.evaluate(exception)?;
        Err(Jump::Failure)
    }
}
