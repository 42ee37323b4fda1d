//! Where a class lies in its input, and the parts of its listing that a selector picks. `dump` and `diff` share it.

use crate::classfile::{ClassView, Member, mutf8};
use crate::jvm::{Hierarchy, Lookup};
use crate::select::{Match, Query, Selector, Target};
use crate::source::{Subject, describe_class};
use crate::store::ClassFile;
use crate::text::{Listing, Style};
use crate::{Error, ErrorKind, Result};

pub fn parse<'b>(file: &ClassFile, bytes: &'b [u8]) -> Result<ClassView<'b>> {
    ClassView::parse(bytes).map_err(|error| error.in_file(file))
}

/// What leads to the class's package within the input, such as `META-INF/versions/9` or `lib/x.jar`.
pub fn folder(file: &ClassFile, class: &ClassView<'_>) -> String {
    let (path, entry) = (file.within_input(), file.entry());
    let above = entry.strip_suffix(&format!("{}.class", mutf8::text(class.name)));
    let above = above.filter(|above| above.ends_with('/')).unwrap_or_default();
    let archives = path.strip_suffix(&*entry).unwrap_or_default().replace('!', "/");
    (archives + above).trim_end_matches('/').to_owned()
}

pub struct Picker<'p> {
    pub selector: Option<&'p Selector>,
    pub hierarchy: Hierarchy<'p>,
    pub style: Style,
}

impl Picker<'_> {
    /// Whether the selector may pick something in the class with this internal name.
    pub fn may_pick(&self, class: &[u8]) -> bool {
        self.selector.is_none_or(|selector| !selector.is_by_name() || selector.matches_class_name(class))
    }

    /// The part of the listing that the selector picks, if it picks any.
    pub fn listing<'c>(&self, class: &'c ClassView<'c>) -> Result<Option<Listing<'c>>> {
        let Some(selector) = self.selector else { return Ok(Some(Listing::of(class, self.style))) };
        let matches =
            if self.may_pick(class.name) { select(selector, class, &self.hierarchy.lookup())? } else { Vec::new() };
        if matches.is_empty() {
            return Ok(None);
        }
        let mut listing = Listing::of(class, self.style);
        if !matches.contains(&Match::Class) {
            listing.retain(|field| matches.contains(&Match::Field(field)), |it| matches.contains(&Match::Method(it)));
        }
        Ok(Some(listing))
    }
}

/// A listing shows what is there, so a wildcard also takes the members that a compiler made.
fn select(selector: &Selector, class: &ClassView<'_>, lookup: &Lookup<'_>) -> Result<Vec<Match>> {
    if selector.is_by_name() && !selector.has_member() {
        return Ok(vec![Match::Class]);
    } else if selector.is_by_name() {
        let named = |members: &[Member<'_>], as_match: fn(usize) -> Match| {
            let is_named = |&at: &usize| selector.matches_member(members[at].name, members[at].descriptor);
            Vec::from_iter((0..members.len()).filter(is_named).map(as_match))
        };
        return Ok([named(&class.fields, Match::Field), named(&class.methods, Match::Method)].concat());
    }
    let (subject, mut matches) = (Subject::new(class, "", lookup), Vec::new());
    for target in [Target::Class, Target::Field, Target::Method] {
        if let Ok(selector) = target.parse(&selector.to_string()) {
            Query::new(target, selector.raw()).select(&subject, &mut matches)?;
        }
    }
    if let Some(Match::Unknown { missing, .. }) = matches.iter().find(|it| matches!(it, Match::Unknown { .. })) {
        let message = format!("cannot tell whether it matches: {missing} is not in the input or on the class path");
        return Err(Error::new(ErrorKind::MissingClass, message).in_member(describe_class(class.name)));
    }
    let body =
        |matched| if let Match::Lambda(lambda) = matched { lambda.body.map(Match::Method) } else { Some(matched) };
    Ok(matches
        .into_iter()
        .filter_map(body)
        .filter(|it| !matches!(it, Match::Skipped { .. } | Match::Doubtful { .. }))
        .collect())
}
