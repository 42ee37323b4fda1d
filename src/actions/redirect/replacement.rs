//! Finds the method or constructor that a site is sent to, and checks that the site may call it.

use std::sync::Arc;

use super::destination::{Extra, Substitute};
use crate::classfile::{FieldType, Flags, Kind, MemberRef, MethodType, Version, mutf8, op};
use crate::code::Coder;
use crate::error::did_you_mean;
use crate::jvm::{
    Classes, Declaration, Header, Permission, Truth, Visibility, can_use_class, can_use_member, is_subtype, known,
    missing_class, most_specific, supertypes, widens,
};
use crate::select::{Site, SiteForm};
use crate::source::{describe_class, describe_method};
use crate::weave::ClassPlan;
use crate::weave::editing::use_site::{describe_member, site_type};
use crate::{Error, Result};

const CONSTRUCTOR: &[u8] = b"<init>";

pub struct Replacement {
    pub owner: Vec<u8>,
    name: Vec<u8>,
    pub descriptor: Vec<u8>,
    is_interface: bool,
    /// The texts that follow the site's own operands.
    extras: Vec<String>,
}

/// A method that has the right name.
struct Candidate {
    declaration: Declaration,
    descriptor: Box<[u8]>,
}

impl Replacement {
    pub fn find(plan: &mut ClassPlan<'_>, to: &Substitute, site: &Site) -> Result<Self> {
        let used = site.member(&plan.class.pool)?;
        let name = to.method.as_deref().unwrap_or(used.name);
        let own_type = site_type(plan.class, site, None)?;
        let own_type = MethodType::parse(&own_type)?;
        let operands =
            Vec::from_iter(own_type.parameters().chain(to.extras.iter().map(|_| known("Ljava/lang/String;"))));
        let result = if name == CONSTRUCTOR { None } else { Some(own_type.result()) };

        let class = plan.program.require(&to.class)?;
        if !can_use_class(plan.program, plan.class.name, &class)? {
            return Err(Error::refused(format!("{} is not public", to.class)));
        }
        let candidates = candidates(plan.program, &class, name)?;
        if name == CONSTRUCTOR {
            check_subclass(plan.program, &class, used.owner, site)?;
        }
        let chosen = choose(plan.program, &candidates, name, &operands, result)?;
        let caller = plan.subject.host(site.method)?;
        let extras = to.extras.iter().map(|extra| match extra {
            Extra::Caller => plan.describe_method(caller),
            Extra::Site => describe_member(used),
        });
        let (owner, name, descriptor) = (class.name.to_vec(), name.to_vec(), chosen.descriptor.to_vec());
        let replacement =
            Self { owner, name, descriptor, is_interface: class.is_interface(), extras: extras.collect() };
        replacement.check_callable(plan, chosen, site)?;
        plan.check_recursion(replacement.member(), caller, true)?;
        Ok(replacement)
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

    fn check_callable(&self, plan: &ClassPlan<'_>, chosen: &Candidate, site: &Site) -> Result<()> {
        let access = chosen.declaration.access;
        let is_visible = match can_use_member(plan.program, plan.class.name, &self.owner, &chosen.declaration)? {
            Permission::Granted | Permission::Inherited => true,
            Permission::OnOwnObjects => site.form == SiteForm::SuperConstructor,
            Permission::Denied | Permission::Unknown(_) => false,
        };
        let problem = if !self.is_constructor() && !access.has(Flags::STATIC) {
            "is not static; in Kotlin, add `@JvmStatic`".to_owned()
        } else if !is_visible {
            format!("is {}", Visibility::of(access))
        } else if self.is_interface && plan.class.version < Version::JAVA_8 {
            "is in an interface, and code that is compiled for a release older than Java 8 cannot call it there"
                .to_owned()
        } else {
            return Ok(());
        };
        Err(Error::refused(format!("{} {problem}", describe_member(self.member()))))
    }
}

fn check_subclass(classes: &dyn Classes, class: &Header, replaced: &[u8], site: &Site) -> Result<()> {
    let (name, base) = (describe_class(&class.name), describe_class(replaced));
    match is_subtype(classes, &class.name, replaced)? {
        Truth::Unknown(missing) => Err(missing_class(&missing, &format!("whether {name} extends {base}"))),
        Truth::No => Err(Error::refused(format!(
            "{name} does not extend {base}; to redirect to a factory method, write `{name}::NAME`"
        ))),
        Truth::Yes if class.access.has(Flags::ABSTRACT) && site.form != SiteForm::SuperConstructor => {
            Err(Error::refused(format!("{name} is abstract")))
        }
        Truth::Yes => Ok(()),
    }
}

/// The methods called `name` of the nearest class that has any, among `class` and its superclasses.
fn candidates(classes: &dyn Classes, class: &Arc<Header>, name: &[u8]) -> Result<Vec<Candidate>> {
    let own = classes.members(&class.name)?;
    let own = own.iter().flat_map(|members| &members.methods);
    let owners = if own.clone().any(|method| *method.name == *name) || name == CONSTRUCTOR {
        vec![Ok(Arc::clone(class))]
    } else {
        supertypes(classes, &class.name)?
    };
    for owner in owners.into_iter().flatten().filter(|owner| owner == class || !owner.is_interface()) {
        let mut found = Vec::new();
        for method in classes.members(&owner.name)?.iter().flat_map(|members| &members.methods) {
            if *method.name == *name {
                let declaration = Declaration { owner: Arc::clone(&owner), access: method.access };
                found.push(Candidate { declaration, descriptor: method.descriptor.clone() });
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
    classes: &dyn Classes,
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
            if takes(classes, method, operands.iter().copied())?
                && result.map_or(Ok(true), |wanted| stands_for(classes, method.result(), wanted))?
            {
                fitting.push((candidate, method));
            }
        }
        if !fitting.is_empty() {
            break;
        }
    }
    if let Some(best) = most_specific(classes, &Vec::from_iter(fitting.iter().map(|&(_, method)| method)))? {
        return Ok(fitting[best].0);
    }
    let list = |methods: &[(&Candidate, MethodType<'_>)]| {
        let describe = |(it, method): &(&Candidate, MethodType<'_>)| {
            let result = result.map(|_| format!(":{}", method.result())).unwrap_or_default();
            describe_method(&it.declaration.owner.name, name, &it.descriptor) + &result
        };
        Vec::from_iter(methods.iter().map(describe)).join(", ")
    };
    let operands = Vec::from_iter(operands.iter().map(FieldType::to_string)).join(", ");
    let result = result.map(|result| format!(" and return {result}")).unwrap_or_default();
    Err(Error::refused(match fitting[..] {
        [] => format!("the replacement must take ({operands}){result}, but there is only {}", list(&typed)),
        _ => format!("the replacement is ambiguous: these fit ({operands}) equally well: {}", list(&fitting)),
    }))
}

fn takes<'t>(
    classes: &dyn Classes,
    method: MethodType<'_>,
    operands: impl Iterator<Item = FieldType<'t>> + Clone,
) -> Result<bool> {
    let same_count = method.parameters().count() == operands.clone().count();
    operands
        .zip(method.parameters())
        .try_fold(same_count, |fits, (from, to)| Ok(fits && stands_for(classes, from, to)?))
}

fn stands_for(classes: &dyn Classes, from: FieldType<'_>, to: FieldType<'_>) -> Result<bool> {
    Ok(from == to || from.kind() == Kind::Reference && widens(classes, from, to)?)
}
