//! Names in a query that no class has. A count of matches hides them in a list, and where no match is success.

use super::subtype::named_classes;
use super::{Query, Selector};
use crate::Result;
use crate::classfile::mutf8;
use crate::error::did_you_mean;
use crate::jvm::Lookup;
use crate::source::{Ancestry, describe_class, kotlin};

/// A selector that can match nothing, with a sentence on why.
pub enum Misspelt {
    /// Its class cannot be found, which may be as it should be.
    Class(String),
    /// Its class has no such member.
    Member(String),
}

impl Query {
    /// Checks the targets and `in`, where a slip makes a rule do less. A lone name that `has_matched` is right.
    pub(crate) fn misspelt(&self, has_matched: bool, lookup: &Lookup<'_>) -> Result<Vec<Misspelt>> {
        let mut found = Vec::new();
        for list in [Vec::from_iter(self.targets.iter().map(|(_, it)| it)), Vec::from_iter(&self.within)] {
            if !has_matched || list.len() > 1 || list.iter().any(|selector| selector.spelt_members().len() > 1) {
                for selector in list {
                    found.extend(selector.misspelt(lookup)?);
                }
            }
        }
        Ok(found)
    }
}

impl Selector {
    /// The members' names, if all are written out.
    fn spelt_members(&self) -> Vec<Vec<u8>> {
        let names = self.member.as_ref().map(|member| &member.name).filter(|name| !name.has_wildcard());
        names.into_iter().flat_map(|name| name.fixed_ends()).map(|(name, _)| name).collect()
    }

    fn misspelt(&self, lookup: &Lookup<'_>) -> Result<Option<Misspelt>> {
        let Some(classes) = named_classes(&self.owner, lookup)? else {
            let why = format!("`{self}` names a class that is not among the inputs or on the class path");
            return Ok((!self.owner.has_wildcard()).then_some(Misspelt::Class(why)));
        };
        let wanted = self.spelt_members();
        // A subtype may declare what the type does not.
        if wanted.is_empty() || self.subtypes {
            return Ok(None);
        }
        let mut tables = Vec::new();
        for class in &classes {
            for name in Ancestry::of(&class.name, lookup)?.names() {
                let Some(members) = lookup.members(name)? else { return Ok(None) };
                tables.push(members);
            }
        }
        let members = Vec::from_iter(tables.iter().flat_map(|table| table.methods.iter().chain(&table.fields)));
        let owner = Vec::from_iter(classes.iter().map(|class| describe_class(&class.name))).join(" or ");
        let is_called = |name: &[u8], wanted: &[u8]| name == wanted || kotlin::stem(name) == wanted;
        if let Some(absent) = wanted.iter().find(|wanted| !members.iter().any(|it| is_called(&it.name, wanted))) {
            let (absent, names) = (mutf8::text(absent), Vec::from_iter(members.iter().map(|it| mutf8::text(&it.name))));
            let help = did_you_mean(&absent, names.iter().map(|name| &**name)).map(|help| format!("; {help}"));
            return Ok(Some(Misspelt::Member(format!("{owner} has no member `{absent}`{}", help.unwrap_or_default()))));
        }
        // A call of a method handle has the types of its arguments, and not those that are declared (JVMS 2.9.3).
        let has_types = classes.iter().any(|class| class.name.starts_with(b"java/lang/invoke/"))
            || members.iter().any(|it| {
                [&it.name, kotlin::stem(&it.name)].iter().any(|name| self.matches_member(name, &it.descriptor))
            });
        Ok((!has_types).then(|| Misspelt::Member(format!("no member of {owner} has the types of `{self}`"))))
    }
}
