//! What the rules want done to one class. A method is decoded and encoded once, however many rules reach it.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::action::of_type;
use super::claim::Claim;
use super::reframe::Reframing;
use super::turns::Turn;
use super::{Action, FrameChoice, Mark, Program, RuleBook, Selection, Severity, Shape, Tally};
use crate::classfile::{ClassView, Constants, mutf8};
use crate::code::{Body, PoolBuilder, Snippet};
use crate::edit::{Advice, ClassEdit, MethodEdit, Written};
use crate::jvm::Lookup;
use crate::select::{Match, Site};
use crate::source::{Subject, describe_class, describe_field, describe_method};
use crate::{Error, Result};

type PositionsByName = HashMap<Box<[u8]>, usize>;

/// HotSpot interprets a method that is longer than this, however hot it gets.
const HUGE_METHOD_LIMIT: usize = 8000;

/// The state of one class's weaving, which actions add to.
///
/// Members keep their positions throughout: new ones are added at the end of `edit`, and removed ones are only marked.
pub struct ClassPlan<'a> {
    /// The class as it came, with its patches. Rules match this.
    pub class: &'a ClassView<'a>,
    pub subject: &'a Subject<'a>,
    /// The other classes as they came, which is how source and selectors know them.
    pub lookup: &'a Lookup<'a>,
    /// The classes as the rules leave them, which is what the woven code links with.
    pub program: &'a Program<'a>,
    /// What the rules change of this class's declarations.
    pub shape: &'a Shape,
    pub rules: &'a RuleBook,
    /// The class as it will be, apart from the code that is open for editing.
    pub edit: ClassEdit<'a>,
    pub tally: Tally,
    /// The number of the rule that is being applied.
    pub rule: usize,
    pub removals: Removals,
    /// New classes, which the rules are applied to in their turn.
    pub generated: Vec<Vec<u8>>,
    /// Whether code or members have gone, so that texts may be left unused in the pool.
    pub has_dropped_text: bool,
    pub(super) turn: Option<Turn>,
    /// By method and original offset.
    pub(super) claims: BTreeMap<(usize, u32), Claim>,
    selections: &'a [Selection<'a, dyn Action>],
    pub(super) unobserved: &'a Unobserved,
    pub(super) reframing: Reframing<'a>,
    open: Vec<Option<OpenMethod<'a>>>,
    /// The methods by name, and how many of them have been entered.
    method_positions: RefCell<(PositionsByName, usize)>,
}

/// What a plan is made for.
pub(super) struct Setting<'a> {
    pub subject: &'a Subject<'a>,
    pub program: &'a Program<'a>,
    pub shape: &'a Shape,
    pub selections: &'a [Selection<'a, dyn Action>],
    pub unobserved: &'a Unobserved,
    pub frames: FrameChoice,
}

/// What is to be left out, by position.
#[derive(Debug, Default)]
pub struct Removals {
    pub fields: BTreeSet<usize>,
    pub methods: BTreeSet<usize>,
    /// Instructions, by method and original offset.
    pub code: BTreeSet<(usize, u32)>,
}

impl Removals {
    /// Whether the code that holds `site` is being removed.
    pub fn covers(&self, site: &Site) -> bool {
        self.methods.contains(&site.method) || self.code.contains(&(site.method, site.offset))
    }
}

/// Where an earlier try found no room for probes, with the reason. Other actions may still fit there.
#[derive(Debug, Default)]
pub(super) struct Unobserved {
    pub class: Option<String>,
    pub methods: Vec<(usize, String)>,
}

struct OpenMethod<'a> {
    code: MethodEdit<'a>,
    /// The position of the method that the code is written to: its own, until it is moved out.
    home: usize,
    /// The first rule that edits it and fails closed.
    required_by: Option<usize>,
    is_observed: bool,
    /// What stands in each method that the code has been moved out of.
    stubs: Vec<(usize, MethodEdit<'a>)>,
}

impl<'a> ClassPlan<'a> {
    /// `tally` has the counts of the matches.
    pub(super) fn new(setting: Setting<'a>, tally: Tally) -> Self {
        let Setting { subject, program, shape, selections, unobserved, frames } = setting;
        Self {
            class: subject.class,
            subject,
            lookup: subject.lookup,
            program,
            shape,
            rules: program.rules,
            edit: ClassEdit::of(subject.class),
            tally,
            rule: 0,
            removals: Removals::default(),
            generated: Vec::new(),
            has_dropped_text: false,
            turn: None,
            claims: BTreeMap::new(),
            selections,
            unobserved,
            reframing: Reframing::new(frames),
            open: Vec::new(),
            method_positions: RefCell::default(),
        }
    }

    /// What all the rules with an action of type `A` match in the class.
    pub fn selections<A: Action>(&self) -> Vec<Selection<'a, A>> {
        of_type(self.selections)
    }

    /// Whether no action of another type than `A` matches anything in the class.
    pub fn has_only<A: Action>(&self) -> bool {
        self.selections::<A>().len() == self.selections.len()
    }

    /// Calls `weave` with the position of the code of each matched method. What it fails at is reported by name.
    pub fn each_body(&mut self, matches: &[Match], mut weave: impl FnMut(&mut Self, usize) -> Result<()>) {
        for matched in matches {
            let &Match::Method(declared) = matched else { continue };
            let Some(method) = self.subject.implementation(declared) else { continue };
            if let Err(error) = self.check_room(method).and_then(|()| weave(self, method)) {
                self.fail(self.describe_method(declared), &error);
            }
        }
    }

    fn check_room(&self, method: usize) -> Result<()> {
        let of_method = || self.unobserved.methods.iter().find(|(full, _)| *full == method).map(|(_, reason)| reason);
        of_method().filter(|_| self.is_observing()).map_or(Ok(()), |reason| Err(Error::limit(reason)))
    }

    /// The code of the method at this position, open for editing, and the class's constants.
    pub fn code(&mut self, method: usize) -> Result<(&mut MethodEdit<'a>, &mut PoolBuilder<'a>)> {
        self.check_room(method)?;
        if self.open.len() <= method {
            self.open.resize_with(self.edit.methods.len(), || None);
        }
        if self.open[method].is_none() {
            let (code, stubs) = (self.read_code(method)?, Vec::new());
            self.open[method] = Some(OpenMethod { code, home: method, required_by: None, is_observed: false, stubs });
        }
        let (is_observing, rule) = (self.is_observing(), self.current_rule());
        let open = self.open[method].as_mut().expect("it has been opened");
        if is_observing {
            open.is_observed = true;
        } else {
            open.required_by = open.required_by.or(rule);
        }
        Ok((&mut open.code, &mut self.edit.pool))
    }

    /// Whether code is open under this position. Code that has moved stays open under the one that it came from.
    pub fn is_open(&self, method: usize) -> bool {
        self.open.get(method).is_some_and(Option::is_some)
    }

    /// As [`code`](Self::code), for changes to the method's own instructions and tables.
    pub fn body(&mut self, method: usize) -> Result<(&mut Body, &mut PoolBuilder<'a>)> {
        let (code, pool) = self.code(method)?;
        Ok((code.body(pool)?, pool))
    }

    /// Starts a layer of advice inside those of earlier rules; `None` if the method has had this action already.
    pub fn advise(&mut self, method: usize, mark: &Mark) -> Result<Option<Advice<'_, 'a>>> {
        if self.has_mark(method, mark) {
            return Ok(None);
        }
        self.code(method)?;
        self.add_mark(method, mark);
        let (code, pool) = self.code(method)?;
        Ok(Some(code.advise(pool)))
    }

    /// Moves the method's own code to the method at `home`, which has the same parameters, and leaves `stub` inside
    /// the advice so far. The code stays open under its old position, so later advice and edits go with it.
    pub fn move_code(&mut self, method: usize, home: usize, stub: &Snippet) -> Result<()> {
        let (code, pool) = self.code(method)?;
        let stub = code.split(stub, pool)?;
        if let Some(open) = &mut self.open[method] {
            open.stubs.push((std::mem::replace(&mut open.home, home), stub));
        }
        Ok(())
    }

    /// The position of the method that this one's own code was last moved to.
    pub fn moved_to(&self, method: usize) -> Option<usize> {
        self.open.get(method)?.as_ref().map(|open| open.home).filter(|&home| home != method)
    }

    /// The position of the first method with this name, which may have been added.
    pub fn find_method(&self, name: &[u8]) -> Option<usize> {
        let (positions, indexed) = &mut *self.method_positions.borrow_mut();
        for (position, method) in self.edit.methods.iter().enumerate().skip(*indexed) {
            positions.entry(self.edit.pool.utf8(method.name).unwrap_or_default().into()).or_insert(position);
        }
        *indexed = self.edit.methods.len();
        positions.get(name).copied()
    }

    /// Whether the method has had this action, in this run or an earlier one.
    pub fn has_mark(&self, method: usize, mark: &Mark) -> bool {
        let is_mark = |name| self.edit.pool.utf8(name).is_ok_and(|name| name == mark.attribute_name());
        self.edit.methods[method].attributes.0.iter().any(|(name, data)| data.is_empty() && is_mark(*name))
    }

    pub fn add_mark(&mut self, method: usize, mark: &Mark) {
        let name = self.edit.pool.add_utf8(mark.attribute_name());
        self.edit.methods[method].attributes.0.push((name, Default::default()));
    }

    /// Reports that the current action could not be applied to `target`: a warning if it observes, else an error.
    pub fn fail(&mut self, target: String, cause: &Error) {
        let severity = if self.is_observing() { Severity::Skipped } else { Severity::Error };
        self.note(severity, target, cause.to_string());
    }

    /// Adds a note on the current rule.
    pub fn note(&mut self, severity: Severity, target: String, reason: impl Into<String>) {
        self.tally.note(severity, target, self.current_rule(), reason);
    }

    pub fn describe_class(&self) -> String {
        describe_class(self.class.name)
    }

    pub fn describe_field(&self, field: usize) -> String {
        describe_field(self.class.name, self.edit.pool.utf8(self.edit.fields[field].name).unwrap_or_default())
    }

    pub fn describe_method(&self, method: usize) -> String {
        let method = &self.edit.methods[method];
        let [name, descriptor] =
            [method.name, method.descriptor].map(|text| self.edit.pool.utf8(text).unwrap_or_default());
        describe_method(self.class.name, name, descriptor)
    }

    /// Encodes the open methods, and returns those whose probes do not fit, with the reasons.
    pub(super) fn close_methods(&mut self) -> Vec<(usize, String)> {
        let mut no_room = Vec::new();
        for (method, open) in std::mem::take(&mut self.open).iter().enumerate() {
            let Some(open) = open.as_ref().filter(|_| !self.removals.methods.contains(&method)) else { continue };
            let OpenMethod { ref code, home, required_by, is_observed, ref stubs } = *open;
            // A static initialiser runs only once, so it gains little from being compiled.
            let must_stay_fast = is_observed
                && required_by.is_none()
                && self.class.methods.get(method).is_none_or(|it| !it.is_static_initializer());
            let stubs = stubs.iter().try_for_each(|(home, stub)| self.close(*home, stub, None));
            match stubs.and_then(|()| self.close(home, code, must_stay_fast.then_some(method))) {
                Ok(()) => {}
                Err(error) if is_observed => no_room.push((method, error.to_string())),
                Err(error) => {
                    self.tally.note(Severity::Error, self.describe_method(method), required_by, error.to_string())
                }
            }
        }
        no_room
    }

    /// Whether a rule with a probe picks this method by its name or annotation, and not with a wildcard.
    fn is_named_by_probe(&self, method: usize) -> Result<bool> {
        for selection in self.selections.iter().filter(|it| it.action.observes()) {
            let query = &self.rules.rules[selection.rule].query;
            let [named, _] = query.split_off_named(self.subject, selection.matches)?;
            let is_it = |matched: &Match| match matched {
                &Match::Method(declared) => self.subject.implementation(declared) == Some(method),
                Match::Lambda(lambda) => lambda.body == Some(method),
                _ => false,
            };
            let has_site = selection.matches.iter().any(|it| matches!(it, Match::Site(site) if site.method == method));
            if named.iter().any(is_it) || has_site && query.is_within_named(self.subject, method) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn close(&mut self, method: usize, code: &MethodEdit<'a>, optional_probes_in: Option<usize>) -> Result<()> {
        let before = code.original_length();
        let Written { length: after, dropped_attributes } = self.write_code(method, code)?;
        for name in dropped_attributes {
            let name = mutf8::text(self.edit.pool.utf8(name)?);
            let reason = format!(
                "the attribute {name:?} was dropped from this method, because it may contain code offsets that are no \
                 longer right"
            );
            self.tally.note(Severity::Warning, self.describe_method(method), None, reason);
        }
        if (before..after).contains(&HUGE_METHOD_LIMIT) {
            if let Some(observed) = optional_probes_in
                && !self.is_named_by_probe(observed)?
            {
                return Err(Error::limit(
                    "a probe would make this method longer than 8,000 bytes, so HotSpot would no longer compile it and \
                     it would run much more slowly; to observe it anyway, name it in a rule",
                ));
            }
            let reason = "this method has grown past 8,000 bytes, and by default HotSpot does not compile such \
                methods, so it may run much more slowly";
            self.tally.note(Severity::Warning, self.describe_method(method), None, reason);
        }
        Ok(())
    }
}
