//! Which selectors make sense for each kind of target.

use super::glob::Glob;
use super::selector::MemberPattern;
use super::{Selector, Target};
use crate::error::SyntaxError;

impl Target {
    /// Reads a selector, and refuses one that could never match this kind of thing.
    pub fn parse(self, text: &str) -> Result<Selector, SyntaxError> {
        let selector = Selector::parse(text)?;
        let member_span = text.find("::").unwrap_or(0)..text.len();
        if let Some((message, help)) = selector.member.as_ref().and_then(|member| self.objection(member)) {
            return Err(SyntaxError::new(member_span, message).help(help.to_owned()));
        }
        if let Some((modifier, _)) = selector.modifiers().find(|(modifier, _)| !modifier.applies_to(self)) {
            let start = text.find(modifier.word()).unwrap_or(0);
            let message = format!("`{}` does not apply to the target `{}`", modifier.word(), self.key());
            return Err(SyntaxError::new(start..start + modifier.word().len(), message));
        }
        Ok(selector)
    }

    fn objection(self, member: &MemberPattern) -> Option<(&'static str, &'static str)> {
        let names_constructor = |name: &Glob| name.spells(b"<init>");
        Some(match self {
            Self::Class => ("a `class` selector cannot name a member", "use the target `method` or `field`"),
            Self::Uses => ("a `uses` selector cannot name a member", "use the target `call`, `new`, `read` or `write`"),
            Self::Field | Self::Read | Self::Write if member.parameters.is_some() => {
                ("a field has no parameters", "use the target `method` or `call`")
            }
            Self::Call if names_constructor(&member.name) => {
                ("`call` does not match constructors", "use the target `new`")
            }
            Self::New if !names_constructor(&member.name) => {
                ("a `new` selector cannot name a method", "write the class, as in `app.Repo` or `app.Repo(String)`")
            }
            _ => return None,
        })
    }
}
