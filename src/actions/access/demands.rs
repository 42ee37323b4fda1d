//! The new flags of one class and its members: a function of its bytes and the rules alone.

use std::collections::BTreeMap;

use super::change::{Demand, FlagChange};
use super::{Access, legality};
use crate::Result;
use crate::classfile::{ClassView, Flags};
use crate::jvm::{Visibility, canonical_constructor, jdk_use};
use crate::select::Match;
use crate::source::Definition;
use crate::weave::{ClassFlags, RuleBook, Selection, Severity, Shaping};

pub fn set_flags(shaping: &mut Shaping<'_>, selections: &[Selection<'_, Access>]) -> Result<()> {
    let rules = shaping.rules;
    for (definition, demands) in demands(shaping.subject.class, selections, rules)? {
        if shaping.is_removed(definition) {
            continue;
        }
        let contradiction = demands.iter().enumerate().find_map(|(position, later)| {
            let earlier = demands[..position].iter().find(|earlier| earlier.contradicts(later))?;
            Some((earlier.rule, later.rule))
        });
        if let Some((earlier, later)) = contradiction {
            shaping.refuse(
                definition,
                later,
                format!(
                    "this rule and {} ask for opposite flags; narrow one of them with `except`",
                    rules.rules[earlier]
                ),
            );
            continue;
        }
        let is_sweeping = demands.iter().all(|demand| rules.rules[demand.rule].query.is_sweeping());
        match demands.into_iter().reduce(Demand::and) {
            Some(demand) if definition == Definition::Class => set_class_flags(shaping, &demand)?,
            Some(demand) => set_member_flags(shaping, definition, &demand, is_sweeping)?,
            None => {}
        }
    }
    Ok(())
}

fn set_member_flags(
    shaping: &mut Shaping<'_>,
    definition: Definition,
    demand: &Demand,
    is_sweeping: bool,
) -> Result<()> {
    let subject = shaping.subject;
    let Some(member) = subject.member(definition) else { return Ok(()) };
    let (old, new) = (member.access, demand.applied_to(member.access));
    // The JVM ignores a static initialiser's flags (JVMS 4.6).
    if new == old || member.is_static_initializer() {
        return Ok(());
    }
    let refusal = match definition {
        Definition::Field(_) => legality::of_field(subject.class, old, new),
        _ => legality::of_method(subject.class, member, new),
    };
    if let Some(reason) = refusal {
        shaping.refuse(definition, demand.rule, reason);
    } else if is_sweeping
        && let Some(used) = jdk_use(subject.lookup, subject.class, member.into(), old)?
        && !used.allows(old, new)
    {
        let reason = format!("its flags were not changed, because {} depends on them", used.user);
        shaping.note(Severity::LeftOut, definition, demand.rule, reason);
    } else {
        shaping.set_flags(definition, demand.rule, new);
        if let Definition::Method(method) = definition
            && Visibility::of(new) > Visibility::of(old).max(Visibility::Package)
        {
            // kotlinc makes these public for any function that other packages can call.
            for stub in subject.default_stubs(method) {
                let old = subject.class.methods[stub].access;
                if !old.has(Flags::PUBLIC) {
                    shaping.set_flags(
                        Definition::Method(stub),
                        demand.rule,
                        old.without(Flags::VISIBILITY) | Flags::PUBLIC,
                    );
                }
            }
        }
    }
    Ok(())
}

fn set_class_flags(shaping: &mut Shaping<'_>, demand: &Demand) -> Result<()> {
    let class = shaping.subject.class;
    let nested = class.own_inner_class()?.map(|row| row.access);
    let in_source = demand.applied_to(nested.unwrap_or(class.access));
    // In a class's own flags, protected is public and private is the package (JVMS 4.1).
    let visibility = if Visibility::of(in_source) > Visibility::Package { Flags::PUBLIC } else { Flags::NONE };
    let new = demand.applied_to(class.access).without(Flags::VISIBILITY | Flags::STATIC).with(visibility);
    let unseals =
        demand.unseals && (class.attribute("PermittedSubclasses").is_some() || shaping.subject.is_sealed_in_kotlin());
    if let Some(reason) = legality::of_class(class, nested, demand, new) {
        shaping.refuse(Definition::Class, demand.rule, reason);
    } else if new != class.access || nested.is_some_and(|old| old != in_source) || unseals {
        shaping.shape.flags = Some(ClassFlags { rule: demand.rule, new, in_source, unseals });
    }
    Ok(())
}

fn demands(
    class: &ClassView<'_>,
    selections: &[Selection<'_, Access>],
    rules: &RuleBook,
) -> Result<BTreeMap<Definition, Vec<Demand>>> {
    let mut all = BTreeMap::<Definition, Vec<Demand>>::new();
    for &Selection { rule, action: Access(change), matches } in selections {
        let mut add = |definition, demand| all.entry(definition).or_default().push(demand);
        for definition in matches.iter().filter_map(definition_of) {
            match *change {
                FlagChange::Words(ref words) => add(definition, Demand::of_words(rule, words)),
                FlagChange::Widener { accessible, extendable, mutable } => {
                    widener_demands(class, definition, rule, [accessible, extendable, mutable], &mut add)?;
                }
                FlagChange::Transformer { visibility, is_final } => {
                    let demand = Demand::at_least(rule, visibility);
                    let is_wildcard = definition != Definition::Class && rules.rules[rule].query.is_sweeping();
                    add(
                        definition,
                        match definition {
                            Definition::Method(method) if is_wildcard && class.methods[method].is_constructor() => {
                                demand
                            }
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
    definition: Definition,
    rule: usize,
    [accessible, extendable, mutable]: [bool; 3],
    add: &mut impl FnMut(Definition, Demand),
) -> Result<()> {
    let public = Demand::at_least(rule, Visibility::Public);
    if accessible {
        // A method that was private could not be overridden, and stays so.
        let stays_final = matches!(definition, Definition::Method(method) if {
            let method = &class.methods[method];
            method.access.has(Flags::PRIVATE) && !method.is_static() && !method.is_constructor() && !class.is_interface()
        });
        add(definition, Demand { final_by_default: stays_final.then_some(true), ..public });
        add(Definition::Class, public);
        canonical_constructor(class)?.into_iter().for_each(|constructor| add(Definition::Method(constructor), public));
    }
    if extendable {
        let protected = if class.is_interface() { public } else { Demand::at_least(rule, Visibility::Protected) };
        add(definition, protected.with_final(Some(false)));
        add(Definition::Class, Demand { unseals: true, ..public.with_final(Some(false)) });
    }
    if mutable {
        add(definition, Demand::at_least(rule, Visibility::Private).with_final(Some(false)));
    }
    Ok(())
}

fn definition_of(matched: &Match) -> Option<Definition> {
    match *matched {
        Match::Class => Some(Definition::Class),
        Match::Field(field) => Some(Definition::Field(field)),
        Match::Method(method) => Some(Definition::Method(method)),
        _ => None,
    }
}
