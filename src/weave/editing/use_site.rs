//! What the actions on use sites share: describing a site, its type, and replacing instructions.

use std::collections::BTreeMap;

use crate::classfile::descriptor::descriptor_of;
use crate::classfile::{ClassView, Instruction, Label, MemberRef, MethodType, Switch, handle};
use crate::code::{Item, Snippet};
use crate::select::{Match, Site, SiteForm, SiteKind};
use crate::source::{Lambda, describe_field, describe_method};
use crate::weave::{ClassPlan, Severity};
use crate::{Error, Result};

/// New code for some of one method's instructions, by their original offsets.
pub type Replacements = BTreeMap<u32, Snippet>;

pub fn sites(matches: &[Match]) -> impl Iterator<Item = &Site> {
    matches.iter().filter_map(|matched| if let Match::Site(site) = matched { Some(site) } else { None })
}

pub fn describe_member(member: MemberRef<'_>) -> String {
    if member.descriptor.starts_with(b"(") {
        describe_method(member.owner, member.name, member.descriptor)
    } else {
        describe_field(member.owner, member.name)
    }
}

/// Such as "the call of app.Repo::save(int) at line 12".
pub fn describe_site(class: &ClassView<'_>, site: &Site) -> String {
    format!("{} at {}", describe_use(class, site), describe_place(class, site.method, site.offset))
}

/// Such as "the call of app.Repo::save(int)".
pub fn describe_use(class: &ClassView<'_>, site: &Site) -> String {
    let what = match (site.form, site.kind) {
        (SiteForm::LoadedHandle | SiteForm::BootstrapArgument { .. }, _) => "reference to",
        (_, SiteKind::Call | SiteKind::New) => "call of",
        (_, SiteKind::Read) => "read of",
        (_, SiteKind::Write) => "write to",
    };
    let member = site.member(&class.pool).map(describe_member).unwrap_or_default();
    format!("the {what} {member}")
}

/// Such as "the lambda for java.lang.Runnable::run() at line 12".
pub fn describe_lambda(class: &ClassView<'_>, lambda: &Lambda) -> String {
    let member = lambda.interface_method(&class.pool).map(describe_member).unwrap_or_default();
    format!("the lambda for {member} at {}", describe_place(class, lambda.method, lambda.offset))
}

fn describe_place(class: &ClassView<'_>, method: usize, offset: u32) -> String {
    let line = class.source_line(&class.methods[method], offset);
    line.map_or_else(|| format!("offset {offset}"), |line| format!("line {line}"))
}

/// Reports that the current action cannot be applied to `site`.
pub fn refuse(plan: &mut ClassPlan<'_>, site: &Site, cause: &Error) {
    let reason = format!("{}: {cause}", describe_site(plan.class, site));
    plan.note(Severity::Error, plan.describe_method(site.method), reason);
}

/// The descriptor of a static method that takes what the site takes and gives what it gives (JVMS 5.4.3.5).
/// `receiver` is the descriptor to use for the object that it works on, in place of the member's class.
pub fn site_type(class: &ClassView<'_>, site: &Site, receiver: Option<&[u8]>) -> Result<Vec<u8>> {
    let MemberRef { owner, descriptor, .. } = site.member(&class.pool)?;
    let owner = descriptor_of(if site.reference_kind == handle::INVOKE_SPECIAL { class.name } else { owner });
    let receiver = receiver.unwrap_or(&owner);
    let after_bracket = descriptor.get(1..).unwrap_or_default();
    let parts: &[&[u8]] = match site.reference_kind {
        handle::GET_FIELD => &[b"(", receiver, b")", descriptor],
        handle::GET_STATIC => &[b"()", descriptor],
        handle::PUT_FIELD => &[b"(", receiver, descriptor, b")V"],
        handle::PUT_STATIC => &[b"(", descriptor, b")V"],
        handle::INVOKE_STATIC => &[descriptor],
        handle::NEW_INVOKE_SPECIAL => &[descriptor.strip_suffix(b"V").unwrap_or(descriptor), &owner],
        _ => &[b"(", receiver, after_bracket],
    };
    let whole = parts.concat();
    MethodType::parse(&whole)?;
    Ok(whole)
}

pub fn replace(plan: &mut ClassPlan<'_>, method: usize, mut replacements: Replacements) -> Result<()> {
    if replacements.is_empty() {
        return Ok(());
    }
    plan.body(method)?.0.replace(|Label(offset), _| Ok(replacements.remove(&offset)))
}

/// Replaces the switch at `offset`. A snippet has labels of its own, so it cannot hold one that jumps into the method.
pub fn replace_switch(plan: &mut ClassPlan<'_>, method: usize, offset: u32, switch: Switch) -> Result<()> {
    let mut items = plan.body(method)?.0.items.iter_mut().skip_while(|item| **item != Item::Label(Label(offset)));
    if let Some(item) = items.find(|item| matches!(item, Item::Instruction(Instruction::Switch(_)))) {
        *item = Item::Instruction(Instruction::Switch(Box::new(switch)));
    }
    Ok(())
}
