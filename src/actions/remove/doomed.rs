//! Which classes and members the rules remove: those that they match, and those that only served them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashMap;

use super::Remove;
use crate::Result;
use crate::actions::jvm::uses::{Use, each_use};
use crate::classfile::ClassView;
use crate::jvm::Lookup;
use crate::select::{Enclosure, Match, Role, Subject, enclosing_names, enclosure};
use crate::weave::{RuleBook, Selection};

/// What goes from one class, by position, each with the number of the rule that is the cause.
#[derive(Default)]
pub struct Doomed {
    pub class: Option<usize>,
    pub fields: BTreeMap<usize, usize>,
    pub methods: BTreeMap<usize, usize>,
}

impl Doomed {
    pub fn of(subject: &Subject<'_>, selections: &[Selection<'_, Remove>]) -> Result<Self> {
        let mut doomed = Self::default();
        for &Selection { rule, ref matches, .. } in selections.iter().rev() {
            for matched in matches {
                match *matched {
                    Match::Class => doomed.class = Some(rule),
                    Match::Field(field) => _ = doomed.fields.insert(field, rule),
                    Match::Method(method) => {
                        doomed
                            .methods
                            .extend(subject.implementation(method).into_iter().chain([method]).map(|it| (it, rule)));
                    }
                    _ => {}
                }
            }
        }
        if !doomed.fields.is_empty() || !doomed.methods.is_empty() {
            doomed.add_forwarders(subject)?;
            doomed.add_lambda_bodies(subject, |_, _| None)?;
        }
        Ok(doomed)
    }

    /// Adds the bridges, accessors and stubs that lead to what goes.
    fn add_forwarders(&mut self, subject: &Subject<'_>) -> Result<()> {
        let (class, mut forwarded) = (subject.class, Vec::new());
        each_use(class, |method, used| {
            if let Use::Member { member, .. } = used
                && member.owner == class.name
                && subject.role(method) == Role::Forwarder
            {
                let (name, descriptor) = (member.name, member.descriptor);
                forwarded.push((method, class.find_method(name, descriptor), class.find_field(name, descriptor)));
            }
            Ok(())
        })?;
        self.grow(|doomed| {
            let causes = forwarded.iter().filter_map(|&(forwarder, method, field)| {
                let rule =
                    method.and_then(|it| doomed.methods.get(&it)).or(field.and_then(|it| doomed.fields.get(&it)));
                Some((forwarder, *rule?))
            });
            causes.collect()
        });
        Ok(())
    }

    /// Adds the body of each lambda that nothing makes any more. `remover` gives the rule that drops an instruction.
    pub fn add_lambda_bodies(
        &mut self,
        subject: &Subject<'_>,
        remover: impl Fn(usize, u32) -> Option<usize>,
    ) -> Result<()> {
        let lambdas = subject.lambdas()?;
        self.grow(|doomed| {
            let mut causes = BTreeMap::new();
            for (lambda, body) in lambdas.iter().filter_map(|lambda| Some((lambda, lambda.body?))) {
                let rule = doomed.methods.get(&lambda.method).copied().or(remover(lambda.method, lambda.offset));
                causes.entry(body).and_modify(|cause: &mut Option<_>| *cause = cause.and(rule)).or_insert(rule);
            }
            causes.into_iter().filter_map(|(body, rule)| Some((body, rule?))).collect()
        });
        Ok(())
    }

    /// Adds the methods that `follow` gives, until it gives no new one.
    fn grow(&mut self, follow: impl Fn(&Self) -> Vec<(usize, usize)>) {
        let mut known = None;
        while known.replace(self.methods.len()) != Some(self.methods.len()) {
            follow(self).into_iter().for_each(|(method, rule)| _ = self.methods.entry(method).or_insert(rule));
        }
    }
}

/// What goes from one of the inputs' classes, by name.
#[derive(Default)]
pub struct Loss {
    class: Option<usize>,
    pub members: Vec<LostMember>,
}

/// A member's name and descriptor, and the rule that removes it.
type LostMember = (Box<[u8]>, Box<[u8]>, usize);

impl Loss {
    /// The rule that removes this member.
    pub fn member(&self, name: &[u8], descriptor: &[u8]) -> Option<usize> {
        self.members.iter().find(|it| *it.0 == *name && *it.1 == *descriptor).map(|it| it.2)
    }
}

/// One class's view of what goes from all classes.
pub struct Removed<'r> {
    rules: &'r RuleBook,
    lookup: &'r Lookup<'r>,
    known: RefCell<HashMap<Box<[u8]>, Rc<Loss>>>,
}

impl<'r> Removed<'r> {
    pub fn new(rules: &'r RuleBook, lookup: &'r Lookup<'r>) -> Self {
        Self { rules, lookup, known: RefCell::default() }
    }

    /// The rule that removes this class, or the class or method that it is declared in.
    pub fn class(&self, name: &[u8]) -> Result<Option<usize>> {
        Ok(self.loss(name)?.and_then(|loss| loss.class))
    }

    /// `None` if no rule can reach the class.
    pub fn loss(&self, name: &[u8]) -> Result<Option<Rc<Loss>>> {
        let mut queries = self.rules.with_action::<Remove>().filter(|(.., remove)| remove.has_definitions);
        if !queries.any(|(_, rule, _)| enclosing_names(name).any(|name| rule.query.may_match_class(name))) {
            return Ok(None);
        }
        if let Some(known) = self.known.borrow().get(name) {
            return Ok(Some(Rc::clone(known)));
        }
        let Some(input) = self.lookup.input_name(name)? else { return Ok(None) };
        let bytes = self.lookup.class(name)?.unwrap_or_default();
        let loss = Rc::new(self.work_out(&Subject::new(&ClassView::parse(&bytes)?, &input, self.lookup))?);
        self.known.borrow_mut().insert(name.into(), Rc::clone(&loss));
        Ok(Some(loss))
    }

    fn work_out(&self, subject: &Subject<'_>) -> Result<Loss> {
        let class = subject.class;
        let doomed = Doomed::of(subject, &self.rules.select::<Remove>(subject, class)?)?;
        let fields = doomed.fields.iter().map(|(&field, rule)| (&class.fields[field], rule));
        let members = fields.chain(doomed.methods.iter().map(|(&method, rule)| (&class.methods[method], rule)));
        let members = members.map(|(it, &rule)| (it.name.into(), it.descriptor.into(), rule)).collect();
        let mut loss = Loss { class: doomed.class, members };
        // An outer class has a shorter name, so this ends even if damaged classes enclose each other.
        if let Some(Enclosure { class: outer, method }) = enclosure(subject)?
            && outer.len() < class.name.len()
            && let Some(outer) = self.loss(outer)?
        {
            loss.class = loss.class.or(outer.class).or(method.and_then(|(name, of_type)| outer.member(name, of_type)));
        }
        Ok(loss)
    }
}
