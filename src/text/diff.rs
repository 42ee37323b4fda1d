//! Compares two listings member by member, in the form of a unified diff.

use std::fmt::Write;

use foldhash::{HashMap, HashSet};
use similar::{Algorithm, DiffTag, capture_diff_slices, group_diff_ops};

use super::lexer::{is_printed_label, tokens};
use super::print::{Listing, Section};
use crate::source::{describe_class, describe_field, describe_method};

const CONTEXT_LINES: usize = 3;

/// The hunks for one class, which may be missing on either side. The order of its members plays no part.
pub(crate) fn compare(before: Option<&Listing<'_>>, after: Option<&Listing<'_>>) -> String {
    let mut out = String::new();
    let Some(Listing { name, .. }) = after.or(before) else { return out };
    let (Some(before), Some(after)) = (before, after) else {
        let [before, after] = [before, after].map(|listing| listing.map(Listing::to_string).unwrap_or_default());
        hunks(&mut out, &|| describe_class(name), &before, &after);
        return out;
    };
    let [old, new] = [before, after].map(class_text);
    hunks(&mut out, &|| describe_class(name), &old, &new);
    for (old, new, part) in paired(&before.fields, &after.fields) {
        hunks(&mut out, &|| describe_field(name, part.member.name), old, new);
    }
    for (old, new, part) in paired(&before.methods, &after.methods) {
        hunks(&mut out, &|| describe_method(name, part.member.name, part.member.descriptor), old, new);
    }
    out
}

/// What is not a member. Tools order the rows of `InnerClasses` as they please.
fn class_text(listing: &Listing<'_>) -> String {
    let mut tail = Vec::from_iter(listing.tail.split_inclusive('\n'));
    tail.sort_unstable();
    listing.head.clone() + &tail.concat()
}

/// The text of each member on both sides; empty where it is missing.
fn paired<'p>(before: &'p [Section<'p>], after: &'p [Section<'p>]) -> Vec<(&'p str, &'p str, &'p Section<'p>)> {
    let key = |part: &Section<'p>| (part.member.name, part.member.descriptor);
    // Only a damaged class has two members with one key.
    let mut unpaired = HashMap::<_, Vec<usize>>::default();
    after.iter().enumerate().rev().for_each(|(position, part)| unpaired.entry(key(part)).or_default().push(position));
    let mut pairs = Vec::from_iter(before.iter().map(|old| {
        let new = unpaired.get_mut(&key(old)).and_then(Vec::pop);
        (&*old.text, new.map_or("", |new| &after[new].text), old)
    }));
    let mut added = Vec::from_iter(unpaired.into_values().flatten());
    added.sort_unstable();
    pairs.extend(added.into_iter().map(|new| ("", &*after[new].text, &after[new])));
    pairs
}

fn hunks(out: &mut String, subject: &dyn Fn() -> String, before: &str, after: &str) {
    if before == after {
        return;
    }
    let verb = match (before, after) {
        ("", _) => "added",
        (_, "") => "removed",
        _ => "changed",
    };
    let after = with_labels_of(before, after);
    let (old, new) = (Vec::from_iter(before.lines()), Vec::from_iter(after.lines()));
    let subject: String =
        subject().chars().map(|it| if it.is_control() { char::REPLACEMENT_CHARACTER } else { it }).collect();
    for (position, hunk) in
        group_diff_ops(capture_diff_slices(Algorithm::Myers, &old, &new), CONTEXT_LINES).iter().enumerate()
    {
        let _ = if position == 0 { writeln!(out, "@@ {verb} {subject} @@") } else { writeln!(out, "@@") };
        for change in hunk.iter().flat_map(|operation| operation.iter_changes(&old, &new)) {
            let _ = writeln!(out, "{}{}", change.tag(), change.value());
        }
    }
}

fn labels(line: &str) -> impl Iterator<Item = &str> {
    tokens(line).map(|token| token.text).filter(|word| is_printed_label(word))
}

fn renamed(text: &str, mut name: impl FnMut(&str) -> String) -> String {
    let (mut result, mut from) = (String::with_capacity(text.len()), 0);
    for label in tokens(text).filter(|token| is_printed_label(token.text)) {
        result += &text[from..label.at];
        result += &name(label.text);
        from = label.span().end;
    }
    result + &text[from..]
}

/// `after`, with each label named as its counterpart in `before`. Otherwise one new label would renumber all that
/// follow, and every jump to them would seem to have changed.
fn with_labels_of(before: &str, after: &str) -> String {
    let masked = [before, after].map(|text| renamed(text, |_| "L".into()));
    let [old, new] = [before, after].map(|text| Vec::from_iter(text.lines()));
    let [masked_old, masked_new] = masked.each_ref().map(|text| Vec::from_iter(text.lines()));
    let operations = capture_diff_slices(Algorithm::Myers, &masked_old, &masked_new);
    let alike = operations.iter().filter(|operation| operation.tag() == DiffTag::Equal);
    let mut alike = Vec::from_iter(alike.flat_map(|operation| operation.old_range().zip(operation.new_range())));
    // A jump or a table row says more about which label is which than a line that holds a label alone.
    alike.sort_by_key(|&(line, _)| masked_old[line].trim() == "L:");
    let (mut names, mut taken) = (HashMap::<&str, String>::default(), HashSet::default());
    for (old, new) in alike.into_iter().flat_map(|(was, is)| labels(old[was]).zip(labels(new[is]))) {
        if !names.contains_key(new) && taken.insert(old) {
            names.insert(new, old.into());
        }
    }
    let mut unused = labels(before).collect::<HashSet<_>>().len()..;
    for label in labels(after) {
        names.entry(label).or_insert_with(|| format!("L{}", unused.next().unwrap_or_default()));
    }
    renamed(after, |label| names[label].clone())
}
