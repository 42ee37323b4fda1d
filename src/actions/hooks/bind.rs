//! Finds a hook's method, and picks the overload that fits a joint as Java would (JLS 15.12.2).

use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use smallvec::SmallVec;

use super::composable::fill_in_defaults;
use super::hook::Hook;
use super::joint::{Joint, Slot};
use super::operand::{Extras, Operand, Places};
use crate::classfile::{FieldType, Flags, Index, MemberRef, MethodType, Version, mutf8};
use crate::code::Coder;
use crate::error::did_you_mean;
use crate::jvm::{
    Classes, Declaration, Declared, Header, Members, Permission, Primitive, Visibility, can_use_class, can_use_member,
    holds_text, most_specific, widens,
};
use crate::source::{describe_class, describe_method};
use crate::weave::{ClassPlan, Program};
use crate::{Error, ErrorKind, Result, runtime};

/// A hook whose class has been found, and has a static method of its name. It serves the weaving of one class.
pub struct Found<'h> {
    pub hook: &'h Hook,
    header: Arc<Header>,
    members: Arc<Members>,
    /// The overloads that take as many arguments as the hook passes.
    candidates: Vec<Candidate>,
}

struct Candidate {
    /// Among the methods of the hook's class.
    position: usize,
    /// Whether the woven class may call it, and it can never lead back to itself.
    is_safe_anywhere: Cell<bool>,
    /// Where the woven class's pool holds it.
    index: OnceCell<Index>,
}

/// One overload of a hook, with the values that one joint passes to it.
pub struct Bound<'b> {
    pub member: MemberRef<'b>,
    pub method_type: MethodType<'b>,
    pub operands: Vec<Operand<'b>>,
    index: &'b OnceCell<Index>,
}

/// How far a value must be changed for a parameter. An overload that needs less is preferred.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Widened,
    Boxed,
    /// A literal that is read as another type than its own, as `1` for a `byte`.
    Retyped,
}

impl<'h> Found<'h> {
    /// Finds the hook. A fault is reported against the hook, since it is the same for every match, and gives `None`.
    pub fn report(plan: &mut ClassPlan<'_>, hook: &'h Hook) -> Option<Self> {
        Self::new(plan.program, hook).inspect_err(|error| plan.fail(hook.name(), error)).ok()
    }

    fn new(program: &Program<'_>, hook: &'h Hook) -> Result<Self> {
        let missing = || {
            let message = format!("the hook's class, {}, is not among the inputs or on the class path", hook.class);
            Error::new(ErrorKind::MissingClass, message)
        };
        let is_missing = |error: &Error| error.kind() == ErrorKind::MissingClass;
        let header =
            program.require(&hook.class).map_err(|error| if is_missing(&error) { missing() } else { error })?;
        let members = program.members(&header.name)?.ok_or_else(missing)?;
        let mut found = Self { hook, header, members, candidates: Vec::new() };
        let takes_the_arguments = |(_, method): &(usize, &Declared)| parameters(method).count() == hook.arguments.len();
        let candidate = |(position, _)| Candidate { position, is_safe_anywhere: false.into(), index: OnceCell::new() };
        found.candidates = found.overloads().filter(takes_the_arguments).map(candidate).collect();
        if found.candidates.is_empty() && found.overloads().next().is_none() {
            return Err(Error::refused(found.why_absent(program)?));
        }
        if found.candidates.is_empty() {
            return Err(Error::refused(format!("`{hook}` has the wrong number of arguments for {}", found.listed())));
        }
        Ok(found)
    }

    /// Each with its position.
    fn overloads(&self) -> impl Iterator<Item = (usize, &Declared)> {
        let name = mutf8::encode(&self.hook.method);
        let methods = self.members.methods.iter().enumerate();
        methods.filter(move |(_, method)| *method.name == *name && method.access.has(Flags::STATIC))
    }

    fn method(&self, candidate: &Candidate) -> &Declared {
        &self.members.methods[candidate.position]
    }

    fn describe(&self, method: &Declared) -> String {
        describe_method(&self.header.name, &method.name, &method.descriptor)
    }

    fn listed(&self) -> String {
        Vec::from_iter(self.overloads().map(|(_, method)| self.describe(method))).join(" or ")
    }

    fn why_absent(&self, program: &Program<'_>) -> Result<String> {
        let name = &self.hook.method;
        if let Some(shape) = program.shape(&self.header.name)?
            && let Some(change) = shape.members().iter().find(|it| it.new.is_none() && mutf8::text(&it.name) == *name)
        {
            return Ok(format!("the hook is removed by {}", program.rules.rules[change.rule]));
        }
        let has_it = |members: &Members| members.methods.iter().any(|method| mutf8::text(&method.name) == *name);
        let has_field = |field: &[u8]| self.members.fields.iter().any(|it| *it.name == *field);
        let companion = program.members(&[&self.header.name[..], b"$Companion"].concat())?;
        if has_it(&self.members) && has_field(b"INSTANCE") || companion.is_some_and(|members| has_it(&members)) {
            return Ok("a hook must be static; in a Kotlin object, mark it @JvmStatic".to_owned());
        }
        if has_it(&self.members) {
            return Ok("a hook must be static".to_owned());
        }
        let is_hook = |method: &&Declared| method.access.has(Flags::STATIC) && !method.name.starts_with(b"<");
        let names = Vec::from_iter(self.members.methods.iter().filter(is_hook).map(|method| mutf8::text(&method.name)));
        let help = did_you_mean(name, names.iter().map(|name| &**name)).map(|help| format!("; {help}"));
        Ok(format!("{} declares no method `{name}`{}", describe_class(&self.header.name), help.unwrap_or_default()))
    }

    /// Picks the overload for the values that the hook's arguments have at `joint`.
    pub fn bind<'b>(&'b self, plan: &mut ClassPlan<'_>, joint: &'b Joint<'b>, extras: Extras<'b>) -> Result<Bound<'b>> {
        let mut operands = Vec::with_capacity(self.hook.arguments.len());
        for argument in &self.hook.arguments {
            operands.push(Operand::of(plan, joint, argument, extras)?);
        }
        operands.iter().try_for_each(|operand| fill_in_defaults(plan, joint, operand.slots()))?;
        let candidate = self.choose(plan.program, &operands)?;
        let method = self.method(candidate);
        let (owner, is_interface) = (&*self.header.name, self.header.is_interface());
        let member = MemberRef { owner, name: &method.name, descriptor: &method.descriptor, is_interface };
        if !candidate.is_safe_anywhere.get() {
            self.check_access(plan, method)?;
            if plan.may_recur(member)? {
                plan.check_recursion(member, joint.caller.unwrap_or(joint.method), joint.caller.is_some())?;
            } else {
                candidate.is_safe_anywhere.set(true);
            }
        }
        Ok(Bound { member, method_type: MethodType::parse(&method.descriptor)?, operands, index: &candidate.index })
    }

    fn choose(&self, classes: &dyn Classes, operands: &[Operand<'_>]) -> Result<&Candidate> {
        let mut fitting = SmallVec::<[_; 4]>::new();
        for candidate in &self.candidates {
            fitting.extend(worst_fit(classes, operands, self.method(candidate))?.map(|fit| (fit, candidate)));
        }
        if let [(_, only)] = fitting[..] {
            return Ok(only);
        }
        let Some(best) = fitting.iter().map(|(fit, _)| *fit).min() else {
            return Err(Error::refused(format!(
                "the hook {} cannot be called with the arguments {}",
                self.listed(),
                self.passed(operands)
            )));
        };
        fitting.retain(|(fit, _)| *fit == best);
        let types = fitting.iter().map(|(_, candidate)| MethodType::parse(&self.method(candidate).descriptor));
        if let Some(best) = most_specific(classes, &types.collect::<Result<Vec<_>>>()?)? {
            return Ok(fitting[best].1);
        }
        let rivals = Vec::from_iter(fitting.iter().map(|(_, candidate)| self.describe(self.method(candidate))));
        Err(Error::refused(format!(
            "the hook is ambiguous: {} fit {} equally well",
            rivals.join(" and "),
            self.passed(operands)
        )))
    }

    /// The arguments with their types, as in `(arg0: int, site: java.lang.String)`.
    fn passed(&self, operands: &[Operand<'_>]) -> String {
        let typed = self.hook.arguments.iter().zip(operands).map(|(argument, operand)| match operand.declared() {
            Some(declared) => format!("{argument}: {declared}"),
            None => argument.to_string(),
        });
        format!("({})", Vec::from_iter(typed).join(", "))
    }

    fn check_access(&self, plan: &ClassPlan<'_>, method: &Declared) -> Result<()> {
        let (user, declaration) =
            (plan.class.name, Declaration { owner: Arc::clone(&self.header), access: method.access });
        let permission = can_use_member(plan.program, user, &self.header.name, &declaration)?;
        let obstacle = if !can_use_class(plan.program, user, &self.header)? {
            "its class is not public".to_owned()
        } else if !matches!(permission, Permission::Granted | Permission::Inherited) {
            format!("it is {}", Visibility::of(method.access))
        } else if self.header.is_interface() && plan.class.version < Version::JAVA_8 {
            "a class that is compiled for a release older than Java 8 cannot call a static method of an interface"
                .to_owned()
        } else {
            return Ok(());
        };
        Err(Error::refused(format!("{} cannot be called from here: {obstacle}", self.describe(method))))
    }
}

fn parameters(method: &Declared) -> impl Iterator<Item = FieldType<'_>> {
    MethodType::parse(&method.descriptor).into_iter().flat_map(MethodType::parameters)
}

/// `None` if any operand does not fit its parameter at all.
fn worst_fit(classes: &dyn Classes, operands: &[Operand<'_>], method: &Declared) -> Result<Option<Fit>> {
    let mut worst = Fit::Widened;
    for (operand, to) in operands.iter().zip(parameters(method)) {
        let Some(fit) = fit(classes, operand, to)? else { return Ok(None) };
        worst = worst.max(fit);
    }
    Ok(Some(worst))
}

fn fit(classes: &dyn Classes, operand: &Operand<'_>, to: FieldType<'_>) -> Result<Option<Fit>> {
    let from = operand.declared();
    Ok(match (operand, from) {
        (Operand::Literal(literal), _) if !literal.fits(to) => None,
        (Operand::Site(_), _) => holds_text(to).then_some(Fit::Widened),
        (_, None) => Some(Fit::Widened),
        // The runtime need not be on the class path, and its types extend nothing else.
        (_, Some(from)) if from.class_name().is_some_and(|name| name.starts_with(runtime::PACKAGE.as_bytes())) => {
            (to == from || to == FieldType::OBJECT).then_some(Fit::Widened)
        }
        (_, Some(from)) if widens(classes, from, to)? => Some(Fit::Widened),
        (_, Some(from)) if Primitive::of(from).is_some_and(|from| from.box_fits(to)) => Some(Fit::Boxed),
        (Operand::Literal(_), _) => Some(Fit::Retyped),
        _ => None,
    })
}

impl<'b> Bound<'b> {
    /// Calls the hook, and leaves its result on the stack.
    pub fn call(&self, code: &mut Coder<'_, '_>, places: &Places) -> Result<()> {
        for (operand, wanted) in self.operands.iter().zip(self.method_type.parameters()) {
            operand.push(code, places, wanted)?;
        }
        let index = *self.index.get_or_init(|| code.pool.add_member(self.member));
        code.call_at(index, self.method_type);
        Ok(())
    }

    /// Calls the hook, and drops its result.
    pub fn run(&self, code: &mut Coder<'_, '_>, places: &Places) -> Result<()> {
        self.call(code, places)?;
        code.discard(self.result().kind());
        Ok(())
    }

    pub fn result(&self) -> FieldType<'b> {
        self.method_type.result()
    }

    /// The locals that its arguments read.
    pub fn slots(&self) -> impl Iterator<Item = Slot<'b>> {
        self.operands.iter().flat_map(Operand::slots).copied()
    }

    pub fn takes_outcome(&self) -> bool {
        self.operands.iter().any(|operand| matches!(operand, Operand::Outcome(_)))
    }

    pub fn takes_token(&self) -> bool {
        self.operands.iter().any(|operand| matches!(operand, Operand::Token(_)))
    }

    pub fn describe(&self) -> String {
        describe_method(self.member.owner, self.member.name, self.member.descriptor)
    }
}
