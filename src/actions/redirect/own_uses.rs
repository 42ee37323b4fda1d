//! Tells the uses that a replacement makes itself. Redirecting those would make it call itself for ever.

use std::collections::BTreeSet;

use super::destination::Substitute;
use crate::Result;
use crate::classfile::ClassView;
use crate::jvm::{Lookup, Truth, Use, each_use};
use crate::select::{Site, SiteForm};
use crate::source::Subject;

pub fn contains(subject: &Subject<'_>, to: &Substitute, site: &Site) -> Result<bool> {
    let (class, used) = (subject.class, site.member(&subject.class.pool)?);
    let name = to.method.as_deref().unwrap_or(used.name);
    let home = to.class.find(subject.lookup)?;
    let home = home.as_ref().map_or(&to.class.0[..], |header| &header.name);
    let is_inherited = || subject.lookup.is_subtype(home, class.name).map(|truth| truth == Truth::Yes);
    if name == b"<init>" {
        return Ok(class.name == home
            || used.owner == home
            || site.form == SiteForm::SuperConstructor && is_inherited()?);
    }
    let declares_it = class.methods.iter().any(|method| method.name == name && method.is_static());
    let home = if declares_it && is_inherited()? { class.name } else { home };
    if outermost(home) != outermost(class.name) {
        return Ok(false);
    }
    let holder = &class.methods[site.method];
    let holder = (class.name.to_vec(), holder.name.to_vec(), holder.descriptor.to_vec());
    Ok(reached(subject.lookup, home, name)?.contains(&holder))
}

fn outermost(name: &[u8]) -> &[u8] {
    let simple = name.iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1);
    &name[..memchr::memchr_iter(b'$', name).find(|&at| at > simple).unwrap_or(name.len())]
}

/// A method's class, name and descriptor.
type MethodId = (Vec<u8>, Vec<u8>, Vec<u8>);

/// The methods that those called `name` may run within their outermost class: what they call, the initialisers of
/// the classes that they use, and all of each nested class that they make.
fn reached(lookup: &Lookup<'_>, home: &[u8], name: &[u8]) -> Result<BTreeSet<MethodId>> {
    let mut found = BTreeSet::new();
    // Each is a class, with the name of the methods that are wanted, or none for all of them.
    let mut waiting = vec![(home.to_vec(), Some(name.to_vec()))];
    while let Some((owner, wanted)) = waiting.pop() {
        let Some(bytes) = lookup.class(&owner)? else { continue };
        let class = ClassView::parse(&bytes)?;
        let is_new = Vec::from_iter(class.methods.iter().map(|method| {
            (method.is_static_initializer() || wanted.as_deref().is_none_or(|wanted| wanted == method.name))
                && found.insert((owner.clone(), method.name.to_vec(), method.descriptor.to_vec()))
        }));
        if !is_new.contains(&true) {
            continue;
        }
        each_use(&class, |place, used| {
            let (owner, wanted) = match used {
                Use::Member { member, .. } => (member.owner, Some(member.name.to_vec())),
                Use::Class { name, is_instantiated: true } => (name, None),
                Use::Class { .. } => return Ok(()),
            };
            if is_new[place.method] && outermost(owner) == outermost(home) {
                waiting.push((owner.to_vec(), wanted));
            }
            Ok(())
        })?;
    }
    Ok(found)
}
