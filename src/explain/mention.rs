//! How an explanation names one definition, use or lambda.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::select::{Match, SiteForm, SiteKind};
use crate::source::{Definition, Subject, describe_class, describe_field, describe_method};

/// A match in words. `target` and `within` are selectors.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mention {
    kind: Cow<'static, str>,
    pub target: String,
    /// The method that holds a use or a lambda.
    #[serde(rename = "in", skip_serializing_if = "Option::is_none")]
    pub within: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u16>,
}

impl Mention {
    /// `None` for what is no match, but a note on one.
    pub fn of(subject: &Subject<'_>, found: &Match) -> Result<Option<Self>> {
        let Some((target, item)) = found.place() else { return Ok(None) };
        let (class, place) = (subject.class, subject.describe(item));
        let (kind, member, offset) = match found {
            Match::Site(site) => {
                let kind = match (site.form, site.kind) {
                    (SiteForm::Instruction, _) => target.key(),
                    (SiteForm::SuperConstructor, _) => "super",
                    (_, SiteKind::Call | SiteKind::New) => "reference",
                    (_, SiteKind::Read | SiteKind::Write) => "handle",
                };
                (kind, site.member(&class.pool)?, site.offset)
            }
            Match::Mention(mention) => {
                let (target, line) = (describe_class(&mention.class), mention.line(class));
                return Ok(Some(Self { kind: "mention".into(), target, within: Some(place), line }));
            }
            Match::Lambda(lambda) => ("lambda", lambda.interface_method(&class.pool)?, lambda.offset),
            _ => return Ok(Some(Self { kind: target.key().into(), target: place, within: None, line: None })),
        };
        let target = if member.descriptor.starts_with(b"(") {
            describe_method(member.owner, member.name, member.descriptor)
        } else {
            describe_field(member.owner, member.name)
        };
        let line = if let Definition::Method(method) = item {
            class.source_line(&class.methods[method], offset)
        } else {
            None
        };
        Ok(Some(Self { kind: kind.into(), target, within: Some(place), line }))
    }
}

impl fmt::Display for Mention {
    /// A definition is its selector and nothing else, so that the line can be pasted into a rule.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(within) = &self.within else { return f.write_str(&self.target) };
        write!(f, "{} {} in {within}", self.kind, self.target)?;
        self.line.map_or(Ok(()), |line| write!(f, ", line {line}"))
    }
}
