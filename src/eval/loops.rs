//! Loops, conditions, and statements whose values nothing uses.

use super::conditions::Jump;
use super::ops::{self, Operand};
use super::registers::Registers;
use super::scalar::Scalar;
use super::{Cx, Site};
use crate::diagnostic::{At, Diagnostic, Recovery, Result};
use crate::syntax::{AssignOp, Expr, ExprKind, Name, with_stack};
use crate::value::{Data, Env, Value, Vector};

/// How far into blocks and branches a statement is followed without a check of the stack.
const UNCHECKED_DEPTH: u8 = 8;

#[derive(PartialEq)]
enum Flow {
    Continue,
    Stop,
}

impl Cx {
    pub(super) fn perform_all(&mut self, statements: &[Expr], env: &Env) -> Result<()> {
        self.with_registers(env, |cx, registers| {
            statements.iter().try_for_each(|statement| cx.perform(statement, env, registers, UNCHECKED_DEPTH))
        })
    }

    fn perform(&mut self, statement: &Expr, env: &Env, registers: &mut Registers, depth: u8) -> Result<()> {
        match &statement.kind {
            ExprKind::Block(statements) if depth > 0 => {
                statements.iter().try_for_each(|inner| self.perform(inner, env, registers, depth - 1))
            }
            ExprKind::If { condition, then, otherwise } if depth > 0 => {
                let branch =
                    if self.condition("if", condition, env, registers)? { Some(then) } else { otherwise.as_ref() };
                branch.map_or(Ok(()), |branch| self.perform(branch, env, registers, depth - 1))
            }
            ExprKind::Assign { op: AssignOp::Arrow | AssignOp::Equals, target, value }
                if self.assign_scalar(statement, [target, value], env, registers).is_some() =>
            {
                Ok(())
            }
            _ => self.eval_in_full(statement, env, registers).map(drop),
        }
    }

    #[inline(never)]
    fn eval_in_full(&mut self, expr: &Expr, env: &Env, registers: &mut Registers) -> Result<Value> {
        registers.flush(env);
        // Lent back, their room serves the attempts inside.
        std::mem::swap(&mut self.registers, registers);
        let value = with_stack(|| self.eval_compound(expr, env));
        std::mem::swap(&mut self.registers, registers);
        value
    }

    #[inline]
    pub(super) fn condition(
        &mut self,
        keyword: &str,
        condition: &Expr,
        env: &Env,
        registers: &mut Registers,
    ) -> Result<bool> {
        match self.scalar_with(condition, env, registers) {
            Some(scalar) => Ok(scalar.is_true()),
            None => self.condition_in_full(keyword, condition, env, registers),
        }
    }

    #[inline(never)]
    fn condition_in_full(
        &mut self,
        keyword: &str,
        condition: &Expr,
        env: &Env,
        registers: &mut Registers,
    ) -> Result<bool> {
        let value = self.eval_in_full(condition, env, registers)?;
        ops::truth(keyword, Operand::written(&value, condition))?.known().ok_or_else(|| {
            Diagnostic::error(
                "missing-values",
                format!("The condition of this `{keyword}` is NA, neither TRUE nor FALSE."),
            )
            .label(condition.span, "NA")
            .help(format!(
                "Test for missing values first with `is.na()`, or count NA as FALSE with `isTRUE({condition})`."
            ))
        })
    }

    #[inline]
    fn iterate(&mut self, body: &Expr, site: Site, registers: &mut Registers) -> Result<Flow> {
        self.tick().at(site.span)?;
        let Err(error) = self.perform(body, site.env, registers, UNCHECKED_DEPTH) else { return Ok(Flow::Continue) };
        match self.jump.take_if(|jump| error.recovery == Recovery::Jump && matches!(jump, Jump::Break | Jump::Next)) {
            Some(Jump::Break) => Ok(Flow::Stop),
            Some(_) => Ok(Flow::Continue),
            None => Err(error),
        }
    }

    pub(super) fn eval_loop(&mut self, condition: Option<&Expr>, body: &Expr, site: Site) -> Result<Value> {
        self.with_registers(site.env, |cx, registers| {
            while condition.map_or(Ok(true), |condition| cx.condition("while", condition, site.env, registers))?
                && cx.iterate(body, site, registers)? == Flow::Continue
            {}
            cx.visible = false;
            Ok(Value::Null)
        })
    }

    pub(super) fn eval_for(&mut self, variable: Name, sequence: &Expr, body: &Expr, site: Site) -> Result<Value> {
        let items = match self.eval_unread(sequence, site.env)? {
            Value::Null => Data::List(Vec::new().into()),
            Value::Vector(vector) => vector.without_levels().data,
            other => {
                let message = format!("`for` needs a vector or list to go through, but this is {}.", other.describe());
                return Err(Diagnostic::error("wrong-type", message)
                    .at(sequence.span)
                    .help("For example: `for (i in 1:10)`."));
            }
        };
        let items = Vector::from(items);
        self.with_registers(site.env, |cx, registers| {
            for at in 0..items.len() {
                if let Some(scalar) = Scalar::at(&items.data, at) {
                    registers.set(variable, scalar, site.env);
                } else {
                    registers.flush(site.env);
                    site.env.set(variable, items.element(at));
                }
                if cx.iterate(body, site, registers)? == Flow::Stop {
                    break;
                }
            }
            cx.visible = false;
            Ok(Value::Null)
        })
    }
}
