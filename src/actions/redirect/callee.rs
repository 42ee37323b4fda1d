//! Finds the method or constructor that a site is sent to, and checks that the site may call it.

use std::sync::Arc;

use super::destination::{Destination, Extra};
use crate::actions::editing::use_site::{describe_member, site_type};
use crate::actions::jvm::convert::{known, missing_class, widens};
use crate::actions::jvm::visibility::{Visibility, can_use_class, same_package};
use crate::actions::{access, subclass};
use crate::classfile::{FieldType, Flags, Kind, MemberRef, MethodType, Version, mutf8, op};
use crate::code::Coder;
use crate::jvm::{Header, Lookup, Truth};
use crate::select::{Site, SiteForm, SiteKind, describe_class, describe_method, did_you_mean};
use crate::weave::ClassPlan;
use crate::{Error, Result};

const CONSTRUCTOR: &[u8] = b"<init>";

pub struct Callee {
    pub owner: Vec<u8>,
    name: Vec<u8>,
    pub descriptor: Vec<u8>,
    is_interface: bool,
    /// The texts that follow the site's own operands.
    extras: Vec<String>,
}

/// A method that has the right name.
struct Candidate {
    owner: Arc<Header>,
    descriptor: Box<[u8]>,
    access: Flags,
}

impl Callee {
    pub fn find(plan: &ClassPlan<'_>, to: &Destination, site: &Site) -> Result<Self> {
        let used = site.member(&plan.class.pool)?;
        let name = to.method.as_deref().unwrap_or(used.name);
        let own_type = site_type(plan.class, site, None)?;
        let own_type = MethodType::parse(&own_type)?;
        let operands =
            Vec::from_iter(own_type.parameters().chain(to.extras.iter().map(|_| known("Ljava/lang/String;"))));
        let result = if name == CONSTRUCTOR { None } else { Some(own_type.result()) };

        // A class that a rule generates is not there to look at, but it has its superclass's constructors.
        let base = subclass::generated_from(plan.rules, plan.lookup, &to.class.0)?.filter(|_| name == CONSTRUCTOR);
        let class = base.clone().map_or_else(|| to.class.require(plan.lookup), Ok)?;
        let owner = if base.is_some() { to.class.0.clone() } else { class.name.to_vec() };
        if base.is_none() && !can_use_class(plan.class.name, &owner, access::class_flags(plan, &class)?) {
            return Err(Error::refused(format!("{} is not public", to.class)));
        }
        let mut candidates = candidates(plan, &class, name)?;
        if base.is_some() {
            candidates.retain(|constructor| subclass::is_callable(&owner, &class.name, constructor.access));
            candidates.iter_mut().for_each(|constructor| constructor.access = Flags::PUBLIC);
        }
        if name == CONSTRUCTOR {
            check_subclass(plan.lookup, &class, used.owner, site)?;
        }
        let chosen = choose(plan.lookup, &candidates, name, &operands, result)?;
        let caller = plan.subject.host(site.method)?;
        let extras = to.extras.iter().map(|extra| match extra {
            Extra::Caller => plan.describe_method(caller),
            Extra::Site => describe_member(used),
        });
        let (name, descriptor) = (name.to_vec(), chosen.descriptor.to_vec());
        let callee = Self { owner, name, descriptor, is_interface: class.is_interface(), extras: extras.collect() };
        callee.check_callable(plan, chosen, site)?;
        Ok(callee)
    }

    pub fn is_constructor(&self) -> bool {
        self.name == CONSTRUCTOR
    }

    pub fn member(&self) -> MemberRef<'_> {
        MemberRef {
            owner: &self.owner,
            name: &self.name,
            descriptor: &self.descriptor,
            is_interface: self.is_interface,
        }
    }

    /// Makes the call, with the site's operands on the stack.
    pub fn call(&self, code: &mut Coder<'_, '_>) {
        self.extras.iter().for_each(|text| _ = code.string(&mutf8::encode(text)));
        code.with_member(if self.is_constructor() { op::INVOKESPECIAL } else { op::INVOKESTATIC }, self.member());
    }

    /// JVMS 5.4.4.
    fn check_callable(&self, plan: &ClassPlan<'_>, chosen: &Candidate, site: &Site) -> Result<()> {
        let (user, owner) = (plan.class.name, &*chosen.owner.name);
        let visibility = Visibility::of(chosen.access);
        let is_visible = match visibility {
            Visibility::Public => true,
            Visibility::Private => user == owner,
            _ if same_package(user, owner) => true,
            Visibility::Package => false,
            Visibility::Protected if site.kind == SiteKind::New && self.is_constructor() => {
                site.form == SiteForm::SuperConstructor
            }
            Visibility::Protected => plan.lookup.is_subtype(user, owner)? == Truth::Yes,
        };
        let problem = if !self.is_constructor() && !chosen.access.has(Flags::STATIC) {
            "is not static; in Kotlin, add `@JvmStatic`".to_owned()
        } else if !is_visible {
            format!("is {visibility}")
        } else if self.is_interface && plan.class.version < Version::JAVA_8 {
            "is in an interface, which code from before Java 8 cannot call".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::refused(format!("{} {problem}", describe_member(self.member()))))
    }
}

fn check_subclass(lookup: &Lookup<'_>, class: &Header, replaced: &[u8], site: &Site) -> Result<()> {
    let (name, base) = (describe_class(&class.name), describe_class(replaced));
    match lookup.is_subtype(&class.name, replaced)? {
        Truth::Unknown(missing) => Err(missing_class(&missing, &format!("whether {name} extends {base}"))),
        Truth::No => Err(Error::refused(format!("{name} does not extend {base}; for a factory, write `{name}::NAME`"))),
        Truth::Yes if class.access.has(Flags::ABSTRACT) && site.form != SiteForm::SuperConstructor => {
            Err(Error::refused(format!("{name} is abstract")))
        }
        Truth::Yes => Ok(()),
    }
}

/// The methods called `name` of the nearest class that has any, among `class` and its superclasses.
fn candidates(plan: &ClassPlan<'_>, class: &Arc<Header>, name: &[u8]) -> Result<Vec<Candidate>> {
    let own = plan.lookup.members(&class.name)?;
    let own = own.iter().flat_map(|members| &members.methods);
    let owners = if own.clone().any(|method| *method.name == *name) || name == CONSTRUCTOR {
        vec![Ok(Arc::clone(class))]
    } else {
        plan.lookup.supertypes(&class.name)?
    };
    for owner in owners.into_iter().flatten().filter(|owner| owner == class || !owner.is_interface()) {
        let mut found = Vec::new();
        for method in plan.lookup.members(&owner.name)?.iter().flat_map(|members| &members.methods) {
            if *method.name == *name {
                let access =
                    access::member_flags(plan, &owner.name, name, &method.descriptor)?.unwrap_or(method.access);
                found.push(Candidate { owner: Arc::clone(&owner), descriptor: method.descriptor.clone(), access });
            }
        }
        if !found.is_empty() {
            return Ok(found);
        }
    }
    let names = Vec::from_iter(own.map(|method| mutf8::text(&method.name)));
    let hint = did_you_mean(&mutf8::text(name), names.iter().map(|name| &**name));
    let (class, name) = (describe_class(&class.name), mutf8::text(name));
    Err(Error::refused(format!(
        "{class} has no method {name:?}{}",
        hint.map(|it| format!("; {it}")).unwrap_or_default()
    )))
}

/// The most specific candidate that takes these operands as they are, and whose result can stand for `result`.
fn choose<'c>(
    lookup: &Lookup<'_>,
    candidates: &'c [Candidate],
    name: &[u8],
    operands: &[FieldType<'_>],
    result: Option<FieldType<'_>>,
) -> Result<&'c Candidate> {
    let typed = candidates.iter().map(|it| Ok((it, MethodType::parse(&it.descriptor)?))).collect::<Result<Vec<_>>>()?;
    let exact = typed.iter().filter(|(_, method)| method.parameters().eq(operands.iter().copied()));
    let mut fitting = Vec::new();
    // An exact one is tried alone, so that the classes which other overloads name need not be at hand.
    for group in [Vec::from_iter(exact), Vec::from_iter(&typed)] {
        for &(candidate, method) in group {
            if takes(lookup, method, operands.iter().copied())?
                && result.map_or(Ok(true), |wanted| stands_for(lookup, method.result(), wanted))?
            {
                fitting.push((candidate, method));
            }
        }
        if !fitting.is_empty() {
            break;
        }
    }
    for &(candidate, method) in &fitting {
        let beaten = fitting.iter().map(|&(_, other)| takes(lookup, other, method.parameters()));
        if !beaten.collect::<Result<Vec<_>>>()?.contains(&false) {
            return Ok(candidate);
        }
    }
    let list = |methods: &[(&Candidate, MethodType<'_>)]| {
        let describe = |(it, method): &(&Candidate, MethodType<'_>)| {
            let result = result.map(|_| format!(":{}", method.result())).unwrap_or_default();
            describe_method(&it.owner.name, name, &it.descriptor) + &result
        };
        Vec::from_iter(methods.iter().map(describe)).join(", ")
    };
    let operands = Vec::from_iter(operands.iter().map(FieldType::to_string)).join(", ");
    let result = result.map(|result| format!(" and return {result}")).unwrap_or_default();
    Err(Error::refused(match fitting[..] {
        [] => format!("the replacement must take ({operands}){result}, but there is only {}", list(&typed)),
        _ => format!("these fit ({operands}) equally well: {}", list(&fitting)),
    }))
}

fn takes<'t>(
    lookup: &Lookup<'_>,
    method: MethodType<'_>,
    operands: impl Iterator<Item = FieldType<'t>> + Clone,
) -> Result<bool> {
    let same_count = method.parameters().count() == operands.clone().count();
    operands.zip(method.parameters()).try_fold(same_count, |fits, (from, to)| Ok(fits && stands_for(lookup, from, to)?))
}

fn stands_for(lookup: &Lookup<'_>, from: FieldType<'_>, to: FieldType<'_>) -> Result<bool> {
    Ok(from == to || from.kind() == Kind::Reference && widens(lookup, from, to)?)
}
