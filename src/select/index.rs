//! One index over the selectors of all rules, so that a class meets only the rules that might match it.

use super::Query;
use super::prefilter::IndexKey;
use crate::classfile::{ClassView, Constant, mutf8};
use crate::jvm::OBJECT;

/// Finds the rules that may match a class, in time that does not grow with the number of rules that cannot.
#[derive(Debug, Default)]
pub struct QueryIndex {
    queries: Vec<Query>,
    by_name_start: Trie,
    by_name_end: Trie,
    by_pool_text: Trie,
    for_inherited_implementations: Vec<usize>,
    /// The rules in `by_pool_text`, for when only a class's name is at hand.
    needing_pool_text: Vec<usize>,
}

impl QueryIndex {
    /// Indexes the queries, which are numbered in the order given.
    pub fn new<'a>(queries: impl IntoIterator<Item = &'a Query>) -> Self {
        let mut index = Self { queries: queries.into_iter().cloned().collect(), ..Self::default() };
        for (rule, query) in index.queries.iter().enumerate() {
            for key in query.index_keys() {
                match key {
                    IndexKey::NameStart(text) => index.by_name_start.insert(text.iter(), rule),
                    IndexKey::NameEnd(text) => index.by_name_end.insert(text.iter().rev(), rule),
                    IndexKey::InheritedImplementation => index.for_inherited_implementations.push(rule),
                    IndexKey::PoolText(text) => {
                        index.by_pool_text.insert(text.iter(), rule);
                        index.needing_pool_text.push(rule);
                    }
                }
            }
        }
        index
    }

    /// Fills `rules` with the numbers, in order, of the rules that may match a class of this internal name.
    pub fn candidates(&self, name: &[u8], rules: &mut Vec<usize>) {
        rules.clone_from(&self.needing_pool_text);
        self.add_by_name(name, rules);
    }

    /// Like [`candidates`](Self::candidates), less the rules that name a member or annotation the class never mentions.
    pub fn candidates_in(&self, class: &ClassView<'_>, rules: &mut Vec<usize>) {
        rules.clear();
        if !self.needing_pool_text.is_empty() {
            for (_, constant) in class.pool.iter() {
                if let Constant::Utf8(text) = constant {
                    rules.extend(self.by_pool_text.along(text.iter()));
                }
            }
        }
        if class.super_name != Some(OBJECT) && !class.interfaces.is_empty() {
            rules.extend(&self.for_inherited_implementations);
        }
        self.add_by_name(class.name, rules);
    }

    /// Whether a rule may match the class file at this path of an input, under whichever folder its packages begin.
    pub fn may_match_path(&self, input_file_name: &str, entry_path: &str) -> bool {
        let path = mutf8::encode(entry_path.strip_suffix(".class").unwrap_or(entry_path));
        let mut names = (0..path.len()).filter(|&at| at == 0 || matches!(path[at - 1], b'/' | b'\\'));
        names.any(|start| {
            let name = &path[start..];
            let mut queries = self.by_name(name).chain(&self.needing_pool_text).map(|&rule| &self.queries[rule]);
            queries.any(|query| query.may_match_class(name) && query.covers_input(input_file_name))
        })
    }

    fn by_name(&self, name: &[u8]) -> impl Iterator<Item = &usize> {
        self.by_name_start.along(name.iter()).chain(self.by_name_end.along(name.iter().rev()))
    }

    fn add_by_name(&self, name: &[u8], rules: &mut Vec<usize>) {
        rules.extend(self.by_name(name));
        rules.sort_unstable();
        rules.dedup();
        rules.retain(|&rule| self.queries[rule].may_match_class(name));
    }
}

/// Rule numbers filed under byte strings, in which `$` and `/` are alike because a selector's dot stands for both.
#[derive(Debug)]
struct Trie(Vec<Node>);

#[derive(Debug, Default)]
struct Node {
    children: Vec<(u8, usize)>,
    rules: Vec<usize>,
}

impl Default for Trie {
    fn default() -> Self {
        Self(vec![Node::default()])
    }
}

impl Trie {
    fn insert<'k>(&mut self, key: impl Iterator<Item = &'k u8>, rule: usize) {
        let mut at = 0;
        for &byte in key {
            at = self.0[at].child(byte).unwrap_or_else(|| {
                let child = self.0.len();
                self.0.push(Node::default());
                self.0[at].children.push((fold(byte), child));
                child
            });
        }
        self.0[at].rules.push(rule);
    }

    /// The rules filed under any prefix of the text.
    fn along<'t>(&self, mut text: impl Iterator<Item = &'t u8>) -> impl Iterator<Item = &usize> {
        let nodes = std::iter::successors(self.0.first(), move |node| Some(&self.0[node.child(*text.next()?)?]));
        nodes.flat_map(|node| &node.rules)
    }
}

impl Node {
    fn child(&self, byte: u8) -> Option<usize> {
        self.children.iter().find(|(label, _)| *label == fold(byte)).map(|&(_, child)| child)
    }
}

fn fold(byte: u8) -> u8 {
    if byte == b'$' { b'/' } else { byte }
}
