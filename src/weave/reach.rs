//! Tells from a class's bytes whether a change to another class can bear on it, so that most are passed over early.
//!
//! A class that refers to another has that class's name in its constant pool, or else the name of the member that it
//! inherits from there. So the fixed parts of the rules' selectors are searched for in the pool.

use std::collections::BTreeSet;

use aho_corasick::AhoCorasick;
use foldhash::HashSet;
use memchr::memmem::Finder;

use super::facts::Question;
use super::keys::class_name::ClassName;
use super::{MemberChange, Program, Renaming, Reshaping, Rule};
use crate::Result;
use crate::classfile::view::package_of;
use crate::classfile::{ClassView, Flags};
use crate::jvm::{self, Classes, OBJECT};
use crate::select::{Query, Selector, Target};
use crate::source::{groovy, kotlin};

/// How a class can be affected by what the rules do to others.
#[derive(Clone, Copy, Default)]
pub(super) struct Exposure {
    /// It may name a class that is renamed or removed, or whose flags change.
    pub names: bool,
    /// Its code may use something that it no longer can.
    pub uses: bool,
    /// It may inherit something that changes.
    pub inheritance: bool,
}

#[derive(Default)]
pub(super) struct Relevance {
    names: Needles,
    uses: Needles,
    /// Each with its closing slash. Classes move out of or into these packages and those below them.
    moves: HashSet<Vec<u8>>,
    changes_inheritance: bool,
    added_supertypes: Vec<ClassName>,
}

impl Relevance {
    pub fn new(rules: &[Rule]) -> Self {
        let mut reach = Self::default();
        for rule in rules {
            rule.reshapings().for_each(|reshaping| reach.add(&rule.query, reshaping));
        }
        reach.names.compile();
        reach.uses.compile();
        reach
    }

    fn add(&mut self, query: &Query, reshaping: Reshaping<'_>) {
        let definitions = query.targets.iter().filter(|(target, _)| !target.is_use_site());
        match reshaping {
            Reshaping::Flags { restricts } => {
                for (target, selector) in definitions {
                    self.changes_inheritance |= *target == Target::Method;
                    // An access widener's entry for a member opens its class too.
                    if *target == Target::Class || query.is_from_access_file() {
                        self.names.add_classes(selector);
                    }
                    if restricts {
                        self.add_users(*target, selector);
                    }
                }
            }
            Reshaping::Removal => {
                for (target, selector) in definitions {
                    self.changes_inheritance |= *target == Target::Method;
                    // A method takes its local classes with it, and a field its accessors.
                    self.names.add_classes(selector);
                    self.add_users(*target, selector);
                    // Groovy may use a getter by the name of its property.
                    self.uses.add(Some(vec![groovy::RUNTIME_PACKAGE.to_vec()]));
                }
            }
            Reshaping::Interfaces(interfaces) => self.add_supertypes(interfaces),
            Reshaping::Superclass(superclass) => self.add_supertypes(std::slice::from_ref(superclass)),
            Reshaping::Name(renaming) => self.add_renaming(query, renaming),
            Reshaping::Mixin(_) => self.changes_inheritance = true,
            Reshaping::NewClass(_) => {}
        }
    }

    fn add_users(&mut self, target: Target, selector: &Selector) {
        if target == Target::Class {
            self.uses.add_classes(selector);
            // A method reference needs the class that declares the method, which it may not name.
            self.uses.add(Some(vec![b"LambdaMetafactory".to_vec()]));
            return;
        }
        let (classes, members) = (selector.class_words(), selector.member_words());
        match (classes, members) {
            // Constructors are not inherited.
            (Some(classes), Some(members)) => {
                self.uses.add(Some(classes.into_iter().chain(members).filter(|word| word != b"<init>").collect()));
            }
            (None, Some(members)) => self.uses.add(Some(members.into_iter().chain([ACCESSOR.to_vec()]).collect())),
            (_, None) => self.uses.add(None),
        }
    }

    fn add_supertypes(&mut self, added: &[ClassName]) {
        self.changes_inheritance = true;
        self.added_supertypes.extend_from_slice(added);
    }

    fn add_renaming(&mut self, query: &Query, renaming: &Renaming) {
        // A signature names a class nested in a generic one as `Outer<T>.Inner`.
        self.names.add(Some(vec![b">.".to_vec()]));
        // These hold names in a code of their own.
        self.names.add(Some(vec![
            b"ScalaSignature".to_vec(),
            b"ScalaLongSignature".to_vec(),
            b"QuoteUnpickler".to_vec(),
        ]));
        query.targets.iter().for_each(|(_, selector)| self.names.add_classes(selector));
        for (from, to) in renaming.moves(query) {
            if package_of(&from) != package_of(&to) {
                // A string may name the package, or a resource beside the classes.
                if !package_of(&from).is_empty() {
                    self.names.add(Some(vec![package_of(&from).to_vec()]));
                }
                self.moves.extend([from, to].map(|name| folded(package_with_slash(&name))));
            }
        }
    }

    /// If not, no class is affected but those that the rules match.
    pub fn is_anywhere(&self) -> bool {
        self.names.is_any() || self.uses.is_any() || self.changes_inheritance
    }

    pub fn exposure(&self, program: &Program<'_>, class: &ClassView<'_>) -> Result<Exposure> {
        // The metadata of a Kotlin companion describes fields of its outer class.
        let outer = class.name.strip_suffix(kotlin::COMPANION);
        let follows_outer = outer.map(|outer| program.shape(outer)).transpose()?.flatten().is_some();
        if !self.is_anywhere() {
            return Ok(Exposure { names: follows_outer, ..Exposure::default() });
        }
        let pool = folded(class.pool.bytes());
        let is_near_move = self.is_near_move(class.name);
        // A lambda from this factory may have several interfaces.
        let has_parents = class.super_name != Some(OBJECT)
            || !class.interfaces.is_empty()
            || self.changes_inheritance && memchr::memmem::find(&pool, b"altMetafactory").is_some();
        Ok(Exposure {
            names: follows_outer
                || self.names.occur_in(&pool)
                || self.names.is_any() && class.access.has(Flags::MODULE)
                || program.has_old_hash(class)?,
            uses: is_near_move
                || self.uses.occur_in(&pool)
                || self.added_members(program)?.is_some_and(|added| added.0.occur_in(&pool)),
            inheritance: has_parents && (self.changes_inheritance || !self.moves.is_empty()),
        })
    }

    fn is_near_move(&self, class: &[u8]) -> bool {
        if self.moves.is_empty() {
            return false;
        }
        let name = folded(class);
        let mut ends = [0].into_iter().chain(memchr::memchr_iter(b'/', &name).map(|slash| slash + 1));
        ends.any(|end| self.moves.contains(&name[..end]))
    }

    /// Whether every user of a member that is removed has one of the words that are searched for. A rule removes some
    /// members that it does not name, such as the bridges that lead to those that it does.
    pub fn finds_users_of(&self, class: &ClassView<'_>, change: &MemberChange) -> bool {
        let is_named_through_class = class.access.has(Flags::FINAL)
            || change.name_and_type().is_initializer()
            || change.old.has(Flags::STATIC) && change.old.has(Flags::SYNTHETIC);
        change.old.has(Flags::PRIVATE)
            || self.uses.occur_in(&folded(&change.name))
            || is_named_through_class && self.uses.occur_in(&folded(class.name))
    }

    pub fn added_members(&self, program: &Program<'_>) -> Result<Option<std::sync::Arc<AddedMembers>>> {
        if self.added_supertypes.is_empty() {
            return Ok(None);
        }
        let work = || program.apart(b"", |program| AddedMembers::of(program, &self.added_supertypes));
        program.facts.added_members.ask(program.before, Question::AddedMembers, b"", work)
    }
}

/// How javac and kotlinc begin the name of a method that uses a private member for another class.
const ACCESSOR: &[u8] = b"access$";

/// The names of the members of added supertypes that could hide an inherited member from its users: all but the
/// public instance methods, which only override.
#[derive(Hash)]
pub(super) struct AddedMembers(Needles);

impl AddedMembers {
    fn of(program: &Program<'_>, supertypes: &[ClassName]) -> Result<Option<Self>> {
        let mut words = Needles::default();
        for name in supertypes {
            let Some(added) = name.find(program)? else { continue };
            for header in jvm::supertypes(program, &added.name)?.into_iter().flatten() {
                // A platform class can only be among the superclasses that were there before.
                if header.name.starts_with(b"java/") && !header.is_interface() && header.name != added.name {
                    continue;
                }
                let Some(members) = program.members(&header.name)? else { continue };
                let methods = members.methods.iter().filter(|method| {
                    let is_inherited = !header.is_interface() && !method.name_and_type().is_initializer();
                    let overrides_only =
                        method.access.only(Flags::PUBLIC | Flags::STATIC | Flags::ABSTRACT) == Flags::PUBLIC;
                    is_inherited && !overrides_only
                });
                words.add(Some(members.fields.iter().chain(methods).map(|member| member.name.to_vec()).collect()));
            }
        }
        words.compile();
        Ok(words.is_any().then_some(Self(words)))
    }
}

/// Texts to search for.
#[derive(Default)]
struct Needles {
    /// Whether some selector has no fixed part, so that any class may be meant.
    is_everything: bool,
    words: BTreeSet<Vec<u8>>,
    /// A few words are quicker to find one by one.
    finders: Vec<Finder<'static>>,
    searcher: Option<AhoCorasick>,
}

impl std::hash::Hash for Needles {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.is_everything, &self.words).hash(state);
    }
}

impl Needles {
    fn add(&mut self, words: Option<Vec<Vec<u8>>>) {
        match words {
            Some(words) => self.words.extend(words.iter().map(|word| folded(word))),
            None => self.is_everything = true,
        }
    }

    fn add_classes(&mut self, selector: &Selector) {
        self.add(selector.class_words());
    }

    fn compile(&mut self) {
        const FEW_WORDS: usize = 8;
        if self.words.len() <= FEW_WORDS {
            self.finders = self.words.iter().map(|word| Finder::new(word).into_owned()).collect();
        } else if !self.is_everything {
            self.searcher = AhoCorasick::new(&self.words).ok();
            self.is_everything = self.searcher.is_none();
        }
    }

    fn is_any(&self) -> bool {
        self.is_everything || !self.words.is_empty()
    }

    fn occur_in(&self, folded_text: &[u8]) -> bool {
        self.is_everything
            || self.finders.iter().any(|finder| finder.find(folded_text).is_some())
            || self.searcher.as_ref().is_some_and(|searcher| searcher.is_match(folded_text))
    }
}

/// A selector's dot stands for `/` and `$`, and a string may spell a class with dots.
fn folded(text: &[u8]) -> Vec<u8> {
    text.iter().map(|&byte| if byte == b'$' || byte == b'.' { b'/' } else { byte }).collect()
}

fn package_with_slash(name: &[u8]) -> &[u8] {
    &name[..memchr::memrchr(b'/', name).map_or(0, |slash| slash + 1)]
}
