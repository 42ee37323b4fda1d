//! The new flags of one class and its members: a function of its bytes and the rules alone.

use std::collections::BTreeMap;

use super::change::{Change, Demand};
use super::{Access, legality};
use crate::Result;
use crate::actions::jvm::visibility::{Visibility, nest_host};
use crate::classfile::{Attributes, ClassView, Cursor, Flags, Index};
use crate::select::{Item, Match, describe_field, describe_method};
use crate::weave::{RuleBook, Selection};

pub struct Planned {
    pub name: Box<[u8]>,
    pub nest_host: Box<[u8]>,
    pub is_interface: bool,
    pub class: Option<ClassChange>,
    pub members: Vec<MemberChange>,
    /// What is not changed, by which rule, and why not.
    pub refusals: Vec<(Item, usize, String)>,
}

pub struct ClassChange {
    pub rule: usize,
    pub old: Flags,
    pub new: Flags,
    /// The flags for its rows of `InnerClasses`, where it can also be private or protected.
    pub in_source: Flags,
    pub unseals: bool,
}

pub struct MemberChange {
    pub rule: usize,
    pub item: Item,
    pub name: Box<[u8]>,
    pub descriptor: Box<[u8]>,
    pub old: Flags,
    pub new: Flags,
}

/// A change that would break the class being swept.
pub struct Break {
    /// What the rule changes.
    pub target: String,
    pub rule: usize,
    pub reason: String,
}

impl Planned {
    pub fn of(class: &ClassView<'_>, selections: &[Selection<'_, Access>], rules: &RuleBook) -> Result<Self> {
        let (name, nest_host, is_interface) = (class.name.into(), nest_host(class)?.into(), class.is_interface());
        let mut planned =
            Self { name, nest_host, is_interface, class: None, members: Vec::new(), refusals: Vec::new() };
        for (item, demands) in demands(class, selections, rules)? {
            let contradiction = demands.iter().enumerate().find_map(|(position, later)| {
                demands[..position]
                    .iter()
                    .find(|earlier| earlier.contradicts(later))
                    .map(|earlier| (earlier.rule, later.rule))
            });
            if let Some((earlier, later)) = contradiction {
                planned.refusals.push((item, later, format!("it contradicts {}", rules.rules[earlier])));
            } else if let Some(demand) = demands.into_iter().reduce(Demand::and)
                && let Some(reason) = planned.add(class, item, &demand)?
            {
                planned.refusals.push((item, demand.rule, reason.to_owned()));
            }
        }
        Ok(planned)
    }

    /// Adds the change, or returns why it is not allowed.
    fn add(&mut self, class: &ClassView<'_>, item: Item, demand: &Demand) -> Result<Option<&'static str>> {
        let member = match item {
            Item::Class => return self.add_class(class, demand),
            Item::Field(field) => &class.fields[field],
            Item::Method(method) => &class.methods[method],
        };
        let (old, new) = (member.access, demand.applied_to(member.access));
        // The JVM ignores a static initialiser's flags (JVMS 4.6).
        if new == old || member.is_static_initializer() {
            return Ok(None);
        }
        let refusal = match item {
            Item::Field(_) => legality::of_field(class, old, new),
            _ => legality::of_method(class, member, new),
        };
        if refusal.is_none() {
            let (name, descriptor) = (member.name.into(), member.descriptor.into());
            self.members.push(MemberChange { rule: demand.rule, item, name, descriptor, old, new });
        }
        Ok(refusal)
    }

    fn add_class(&mut self, class: &ClassView<'_>, demand: &Demand) -> Result<Option<&'static str>> {
        let nested = class.own_inner_class()?.map(|row| row.access);
        let in_source = demand.applied_to(nested.unwrap_or(class.access));
        // In a class's own flags, protected is public and private is the package (JVMS 4.1).
        let visibility = if Visibility::of(in_source) > Visibility::Package { Flags::PUBLIC } else { Flags::NONE };
        let new = demand.applied_to(class.access).without(Flags::VISIBILITY | Flags::STATIC).with(visibility);
        let refusal = legality::of_class(class, nested, demand, new);
        if refusal.is_none() {
            self.class =
                Some(ClassChange { rule: demand.rule, old: class.access, new, in_source, unseals: demand.unseals });
        }
        Ok(refusal)
    }

    pub fn member(&self, name: &[u8], descriptor: &[u8]) -> Option<&MemberChange> {
        self.members.iter().find(|member| *member.name == *name && *member.descriptor == *descriptor)
    }

    pub fn broken_by(&self, member: &MemberChange, reason: String) -> Break {
        let target = match member.item {
            Item::Field(_) => describe_field(&self.name, &member.name),
            _ => describe_method(&self.name, &member.name, &member.descriptor),
        };
        Break { target, rule: member.rule, reason }
    }
}

fn demands(
    class: &ClassView<'_>,
    selections: &[Selection<'_, Access>],
    rules: &RuleBook,
) -> Result<BTreeMap<Item, Vec<Demand>>> {
    let mut all = BTreeMap::<Item, Vec<Demand>>::new();
    for &Selection { rule, action: Access(change), ref matches } in selections {
        let mut add = |item, demand| all.entry(item).or_default().push(demand);
        for item in matches.iter().filter_map(item_of) {
            match *change {
                Change::Words(ref words) => add(item, Demand::of_words(rule, words)),
                Change::Widener { accessible, extendable, mutable } => {
                    widener_demands(class, item, rule, [accessible, extendable, mutable], &mut add)?;
                }
                Change::Transformer { visibility, is_final } => {
                    let demand = Demand::at_least(rule, visibility);
                    let is_wildcard = item != Item::Class && rules.rules[rule].query.is_sweeping();
                    add(
                        item,
                        match item {
                            Item::Method(method) if is_wildcard && class.methods[method].is_constructor() => demand,
                            // An entry that names the member wins over a wildcard.
                            _ if is_wildcard => Demand { final_by_default: is_final, ..demand },
                            _ => demand.with_final(is_final),
                        },
                    );
                }
            }
        }
    }
    Ok(all)
}

fn widener_demands(
    class: &ClassView<'_>,
    item: Item,
    rule: usize,
    [accessible, extendable, mutable]: [bool; 3],
    add: &mut impl FnMut(Item, Demand),
) -> Result<()> {
    let public = Demand::at_least(rule, Visibility::Public);
    if accessible {
        // A method that was private could not be overridden, and stays so.
        let stays_final = matches!(item, Item::Method(method) if {
            let method = &class.methods[method];
            method.access.has(Flags::PRIVATE) && !method.is_static() && !method.is_constructor() && !class.is_interface()
        });
        add(item, Demand { final_by_default: stays_final.then_some(true), ..public });
        add(Item::Class, public);
        canonical_constructor(class)?.into_iter().for_each(|constructor| add(Item::Method(constructor), public));
    }
    if extendable {
        let protected = if class.is_interface() { public } else { Demand::at_least(rule, Visibility::Protected) };
        add(item, protected.with_final(Some(false)));
        add(Item::Class, Demand { unseals: true, ..public.with_final(Some(false)) });
    }
    if mutable {
        add(item, Demand::at_least(rule, Visibility::Private).with_final(Some(false)));
    }
    Ok(())
}

/// The constructor of a record that takes its components, which Java requires to be as visible as the record.
fn canonical_constructor(class: &ClassView<'_>) -> Result<Option<usize>> {
    let Some(data) = class.attribute("Record") else { return Ok(None) };
    let components = Cursor::new(data).list(|cursor| {
        let (_name, descriptor) = (Index::read(cursor)?, Index::read(cursor)?);
        Attributes::read(cursor)?;
        class.pool.utf8(descriptor)
    })?;
    Ok(class.find_method(b"<init>", &[b"(", &components.concat()[..], b")V"].concat()))
}

fn item_of(matched: &Match) -> Option<Item> {
    match *matched {
        Match::Class => Some(Item::Class),
        Match::Field(field) => Some(Item::Field(field)),
        Match::Method(method) => Some(Item::Method(method)),
        _ => None,
    }
}
