//! Finds a hook or a replacement that comes to call itself, through other code that the rules send to it.
//!
//! The search starts at the hook and follows only the calls that are certain to be made: those that no jump can pass
//! and that no `return` or `throw` comes before. So a hook that guards itself against re-entry is never refused.

use std::sync::Arc;

use foldhash::HashSet;

use super::facts::Question;
use super::selection::{Scope, select, with_actions};
use super::{Callee, CalleeRole, ClassPlan, Program, Severity, Tally};
use crate::classfile::{ClassView, Constants, Flags, Instruction, MemberRef, op};
use crate::jvm::{NameAndType, resolve};
use crate::select::Match;
use crate::source::{Subject, describe_method};
use crate::{Error, Result};

/// The search gives up after this many methods, so that a hook into a large library costs little.
const MAX_METHODS: usize = 2000;

#[derive(Clone, PartialEq, Eq, Hash)]
struct CalledMethod {
    owner: Box<[u8]>,
    name: Box<[u8]>,
    descriptor: Box<[u8]>,
}

/// A method from which woven code would call the hook again.
#[derive(Hash)]
struct Reentry {
    method: CalledMethod,
    /// Whether it is a call in the method that is hooked, and not the method.
    is_at_call: bool,
    /// Whether no call on the way could go to an override.
    is_certain: bool,
}

/// All the ways back into one hook.
#[derive(Hash)]
pub(super) struct Reentries(Vec<Reentry>);

impl ClassPlan<'_> {
    /// Whether there is any method for which [`check_recursion`](Self::check_recursion) objects to `hook`.
    pub fn may_recur(&self, hook: MemberRef<'_>) -> Result<bool> {
        Ok(self.reentries(hook)?.is_some())
    }

    fn reentries(&self, hook: MemberRef<'_>) -> Result<Option<Arc<Reentries>>> {
        self.program.reentries(&[hook.owner, hook.name, hook.descriptor].join(&0))
    }

    /// Fails if `hook` is certain to reach the method at this position, which is about to call it. With `is_at_call`,
    /// it is one of that method's calls that will.
    pub fn check_recursion(&mut self, hook: MemberRef<'_>, method: usize, is_at_call: bool) -> Result<()> {
        let Some(reentries) = self.reentries(hook)? else { return Ok(()) };
        let own = CalledMethod::of(self.class, method);
        let Some(reentry) = reentries.0.iter().find(|it| it.method == own && it.is_at_call == is_at_call) else {
            return Ok(());
        };
        let hook = describe_method(hook.owner, hook.name, hook.descriptor);
        let advice = "leave this method out with `except`";
        if reentry.is_certain {
            return Err(Error::refused(format!(
                "the hook {hook} always calls this method, so hooking it would cause endless recursion; {advice}"
            )));
        }
        let reason = format!(
            "the hook {hook} calls this method unless a method on the way is overridden, so hooking it may cause \
             endless recursion; {advice}"
        );
        self.note(Severity::Warning, self.describe_method(method), reason);
        Ok(())
    }
}

impl Program<'_> {
    /// `key` holds the hook's class, name and descriptor, with zero bytes between them.
    pub(super) fn reentries(&self, key: &[u8]) -> Result<Option<Arc<Reentries>>> {
        let work = || {
            let [owner, name, descriptor] = Vec::from_iter(key.split(|&byte| byte == 0))[..] else { return Ok(None) };
            let hook = CalledMethod { owner: owner.into(), name: name.into(), descriptor: descriptor.into() };
            self.apart(owner, |program| Search::new(program, &hook).run())
        };
        self.facts.reentries.ask(self.before, Question::Recursion, key, work)
    }
}

impl CalledMethod {
    fn of(class: &ClassView<'_>, method: usize) -> Self {
        let method = &class.methods[method];
        Self { owner: class.name.into(), name: method.name.into(), descriptor: method.descriptor.into() }
    }
}

struct Search<'s> {
    program: &'s Program<'s>,
    hook: &'s CalledMethod,
    /// Each with whether it is certain to be reached.
    waiting: Vec<(CalledMethod, bool)>,
    seen: HashSet<(CalledMethod, bool)>,
    found: Vec<Reentry>,
}

impl<'s> Search<'s> {
    fn new(program: &'s Program<'s>, hook: &'s CalledMethod) -> Self {
        Self { program, hook, waiting: vec![(hook.clone(), true)], seen: HashSet::default(), found: Vec::new() }
    }

    fn run(mut self) -> Result<Option<Reentries>> {
        while let Some((method, is_certain)) = self.waiting.pop().filter(|_| self.seen.len() < MAX_METHODS) {
            if !method.owner.starts_with(b"java/")
                && self.seen.insert((method.clone(), is_certain))
                && let Some(bytes) = self.program.before.class(&method.owner)?
            {
                let class = ClassView::parse(&bytes)?;
                if let Some(position) = class.find_method(&method.name, &method.descriptor) {
                    self.visit(&class, position, is_certain)?;
                }
            }
        }
        self.found.sort_by_key(|reentry| !reentry.is_certain);
        Ok((!self.found.is_empty()).then_some(Reentries(self.found)))
    }

    fn visit(&mut self, class: &ClassView<'_>, method: usize, is_certain: bool) -> Result<()> {
        let (rules, before) = (self.program.rules, self.program.before);
        let input = before.input_name(class.name)?;
        let subject = Subject::new(class, input.as_deref().unwrap_or_default(), before);
        let matches = input.as_ref().map(|_| select(rules, &subject, Scope::All, &mut Tally::default()));
        let selections = with_actions(rules, class.name, matches.as_deref().unwrap_or_default());

        let mut runs_its_code = true;
        for selection in selections.iter().filter(|selection| selection.matches.contains(&Match::Method(method))) {
            for callee in selection.action.callees() {
                runs_its_code &= callee.role != CalleeRole::Instead;
                self.follow(
                    callee,
                    b"",
                    Reentry { method: CalledMethod::of(class, method), is_at_call: false, is_certain },
                )?;
            }
        }
        for (offset, opcode, called) in certain_calls(class, method)?.into_iter().filter(|_| runs_its_code) {
            let is_here =
                |it: &Match| matches!(it, Match::Site(site) if (site.method, site.offset) == (method, offset));
            let mut is_made = true;
            for selection in selections.iter().filter(|selection| selection.matches.iter().any(is_here)) {
                is_made &= selection.action.inserts_code();
                for callee in selection.action.callees() {
                    is_made &= callee.role != CalleeRole::Instead;
                    let method = CalledMethod::of(class, subject.host(method)?);
                    self.follow(callee, called.name, Reentry { method, is_at_call: true, is_certain })?;
                }
            }
            if let Some(found) = resolve(before, called.owner, called.into())?.found().filter(|_| is_made) {
                let is_bound = matches!(opcode, op::INVOKESTATIC | op::INVOKESPECIAL)
                    || found.access.has(Flags::PRIVATE | Flags::FINAL)
                    || before.header(called.owner)?.is_some_and(|owner| owner.access.has(Flags::FINAL));
                let (name, descriptor) = (called.name.into(), called.descriptor.into());
                self.waiting
                    .push((CalledMethod { owner: found.owner.name.clone(), name, descriptor }, is_certain && is_bound));
            }
        }
        Ok(())
    }

    /// Goes on into a method that a rule makes the code at `place` call. `replaced` is the name that it has if the rule
    /// gives none.
    fn follow(&mut self, callee: Callee<'_>, replaced: &[u8], place: Reentry) -> Result<()> {
        let (before, name) = (self.program.before, callee.method.as_deref().unwrap_or(replaced));
        let Some(class) = callee.class.find(before)?.filter(|_| callee.role != CalleeRole::Sometimes) else {
            return Ok(());
        };
        if class.name == self.hook.owner && *name == *self.hook.name {
            self.found.push(place);
            return Ok(());
        }
        // Which of several overloads is called is known only where the call is woven.
        let members = before.members(&class.name)?;
        let overloads = Vec::from_iter(members.iter().flat_map(|it| &it.methods).filter(|it| *it.name == *name));
        for overload in &overloads {
            let NameAndType { name, descriptor } = overload.name_and_type();
            let method = CalledMethod { owner: class.name.clone(), name: name.into(), descriptor: descriptor.into() };
            self.waiting.push((method, place.is_certain && overloads.len() == 1));
        }
        Ok(())
    }
}

/// The calls that a method makes whenever it runs and nothing is thrown, each with its offset and opcode.
fn certain_calls<'c>(class: &'c ClassView<'_>, method: usize) -> Result<Vec<(u32, u8, MemberRef<'c>)>> {
    let (mut calls, mut may_be_passed_until) = (Vec::new(), 0);
    for decoded in class.code(&class.methods[method])?.iter().flat_map(|code| code.instructions()) {
        let (at, instruction) = decoded?;
        match instruction {
            Instruction::Invoke(_, called) | Instruction::InvokeInterface(called, _) if at.0 >= may_be_passed_until => {
                calls.push((at.0, instruction.opcode(), class.pool.member(called)?));
            }
            _ if instruction.is_return() || instruction.opcode() == op::ATHROW => break,
            _ => may_be_passed_until = instruction.targets().map(|target| target.0).fold(may_be_passed_until, u32::max),
        }
    }
    Ok(calls)
}
