//! Wildcard patterns over the modified UTF-8 bytes of class and member names.

/// The most alternatives that the braces of one pattern may spell.
const MAX_ALTERNATIVES: usize = 4096;
const MAX_TOKENS: usize = 1 << 20;
/// The most tokens from a pattern's first wildcard to its last: each is one bit of the matcher's state.
const MAX_WILD_TOKENS: usize = u128::BITS as usize - 1;

/// One element of a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum GlobToken {
    Byte(u8),
    /// A dot, which leads into a package or into a nested class.
    Dot,
    /// `*`: any text within one package.
    Star,
    /// `**`: any text.
    Everything,
}

impl GlobToken {
    fn is_wild(self) -> bool {
        matches!(self, Self::Star | Self::Everything)
    }

    fn accepts(self, byte: u8) -> bool {
        match self {
            Self::Byte(own) => own == byte,
            Self::Dot => byte == b'/' || byte == b'$',
            Self::Star => byte != b'/',
            Self::Everything => true,
        }
    }

    fn as_byte(self) -> u8 {
        if let Self::Byte(byte) = self { byte } else { b'/' }
    }
}

/// A pattern, with its braces multiplied out.
#[derive(Clone, Debug)]
pub(super) struct Glob(Vec<Alternative>);

impl Glob {
    pub fn new(spellings: Vec<Vec<GlobToken>>) -> Result<Self, String> {
        let mut spelled = Spellings::default();
        spellings.iter().try_for_each(|tokens| spelled.add(with_optional_packages(tokens)?))?;
        spelled.all.iter().map(|tokens| Alternative::new(tokens)).collect::<Result<_, _>>().map(Self)
    }

    /// The pattern that matches these bytes and nothing else.
    pub fn exact(name: &[u8]) -> Self {
        let head = name.iter().copied().map(GlobToken::Byte).collect();
        Self(vec![Alternative { head, wild: Vec::new(), tail: Vec::new() }])
    }

    pub fn everything() -> Self {
        Self(vec![Alternative { head: Vec::new(), wild: vec![GlobToken::Everything], tail: Vec::new() }])
    }

    pub fn matches(&self, name: &[u8]) -> bool {
        self.0.iter().any(|alternative| alternative.matches(name))
    }

    /// Whether the name is spelled out, and not just reached by a wildcard.
    pub fn spells(&self, name: &[u8]) -> bool {
        self.0.iter().any(|alternative| alternative.wild.is_empty() && alternative.matches(name))
    }

    /// The alternatives that spell a name out, if there are any.
    pub fn spelled_part(&self) -> Option<Self> {
        let spelled = Vec::from_iter(self.0.iter().filter(|alternative| alternative.wild.is_empty()).cloned());
        (!spelled.is_empty()).then_some(Self(spelled))
    }

    pub fn has_wildcard(&self) -> bool {
        self.0.iter().any(|alternative| !alternative.wild.is_empty())
    }

    /// For each alternative, the fixed text that a match starts with and the text it ends with. A dot gives `/`.
    pub fn fixed_ends(&self) -> impl Iterator<Item = (Vec<u8>, Vec<u8>)> {
        let bytes = |tokens: &[GlobToken]| tokens.iter().map(|token| token.as_byte()).collect();
        self.0.iter().map(move |alternative| (bytes(&alternative.head), bytes(&alternative.tail)))
    }
}

/// The spellings that a pattern's braces stand for, kept within the limits as they grow.
#[derive(Default)]
pub(super) struct Spellings {
    pub all: Vec<Vec<GlobToken>>,
    tokens: usize,
}

impl Spellings {
    pub fn of(tokens: Vec<GlobToken>) -> Self {
        Self { tokens: tokens.len(), all: vec![tokens] }
    }

    /// Adds other choices.
    pub fn add(&mut self, others: Self) -> Result<(), String> {
        self.tokens += others.tokens;
        self.all.extend(others.all);
        check_size(self.all.len(), self.tokens)
    }

    /// Follows each spelling with each of `ends`.
    pub fn append(&mut self, ends: &Self) -> Result<(), String> {
        self.tokens =
            self.tokens.saturating_mul(ends.all.len()).saturating_add(ends.tokens.saturating_mul(self.all.len()));
        check_size(self.all.len() * ends.all.len(), self.tokens)?;
        if let [end] = &ends.all[..] {
            self.all.iter_mut().for_each(|start| start.extend(end));
        } else {
            self.all =
                self.all.iter().flat_map(|start| ends.all.iter().map(move |end| [&start[..], end].concat())).collect();
        }
        Ok(())
    }
}

fn check_size(alternatives: usize, tokens: usize) -> Result<(), String> {
    if alternatives > MAX_ALTERNATIVES {
        return Err(format!("this pattern has more than {MAX_ALTERNATIVES} alternatives"));
    }
    if tokens > MAX_TOKENS {
        return Err(format!("this pattern's alternatives come to more than {} MiB", MAX_TOKENS >> 20));
    }
    Ok(())
}

/// Spells a whole `**.` segment both with and without it, so that `app.**.Repo` covers `app.Repo`.
fn with_optional_packages(tokens: &[GlobToken]) -> Result<Spellings, String> {
    let mut spellings = Spellings::of(Vec::new());
    for segment in tokens.split_inclusive(|token| matches!(token, GlobToken::Dot | GlobToken::Byte(b'/'))) {
        let mut ends = Spellings::of(segment.to_vec());
        if matches!(segment, [GlobToken::Everything, GlobToken::Dot | GlobToken::Byte(b'/')]) {
            ends.add(Spellings::of(Vec::new()))?;
        }
        spellings.append(&ends)?;
    }
    Ok(spellings)
}

/// Fixed text, then everything from the first wildcard to the last, then fixed text.
#[derive(Clone, Debug)]
struct Alternative {
    head: Vec<GlobToken>,
    wild: Vec<GlobToken>,
    tail: Vec<GlobToken>,
}

impl Alternative {
    fn new(tokens: &[GlobToken]) -> Result<Self, String> {
        let start = tokens.iter().position(|token| token.is_wild()).unwrap_or(tokens.len());
        let end = tokens.iter().rposition(|token| token.is_wild()).map_or(start, |last| last + 1);
        if end - start > MAX_WILD_TOKENS {
            return Err(format!("there are more than {MAX_WILD_TOKENS} characters between this pattern's wildcards"));
        }
        Ok(Self { head: tokens[..start].to_vec(), wild: tokens[start..end].to_vec(), tail: tokens[end..].to_vec() })
    }

    fn matches(&self, name: &[u8]) -> bool {
        let Some((head, rest)) = name.split_at_checked(self.head.len()) else { return false };
        let Some(middle_length) = rest.len().checked_sub(self.tail.len()) else { return false };
        let (middle, tail) = rest.split_at(middle_length);
        let fits =
            |tokens: &[GlobToken], bytes: &[u8]| tokens.iter().zip(bytes).all(|(token, &byte)| token.accepts(byte));
        let middle_fits = || match self.wild[..] {
            [GlobToken::Everything] => true,
            [GlobToken::Star] => !middle.contains(&b'/'),
            _ => self.wild_matches(middle),
        };
        (!self.wild.is_empty() || middle.is_empty())
            && fits(&self.head, head)
            && fits(&self.tail, tail)
            && middle_fits()
    }

    /// Follows every way of matching at once, one bit for each position in the pattern, so nothing backtracks.
    fn wild_matches(&self, text: &[u8]) -> bool {
        let mut positions = self.reach(0);
        for &byte in text {
            let mut pending = std::mem::take(&mut positions);
            while pending != 0 {
                let at = pending.trailing_zeros() as usize;
                pending &= pending - 1;
                if let Some(token) = self.wild.get(at).filter(|token| token.accepts(byte)) {
                    positions |= self.reach(if token.is_wild() { at } else { at + 1 });
                }
            }
        }
        positions >> self.wild.len() != 0
    }

    /// A position and those after it that wildcards matching nothing lead to.
    fn reach(&self, at: usize) -> u128 {
        let skippable = self.wild[at..].iter().take_while(|token| token.is_wild()).count();
        (u128::MAX >> (MAX_WILD_TOKENS - skippable)) << at
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn matches_by_backtracking(tokens: &[GlobToken], text: &[u8]) -> bool {
        let Some((token, rest)) = tokens.split_first() else { return text.is_empty() };
        let accepted = text.first().is_some_and(|&byte| token.accepts(byte));
        if token.is_wild() {
            matches_by_backtracking(rest, text) || accepted && matches_by_backtracking(tokens, &text[1..])
        } else {
            accepted && matches_by_backtracking(rest, &text[1..])
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn agrees_with_backtracking(
            tokens in prop::collection::vec(
                prop::sample::select(&[GlobToken::Byte(b'a'), GlobToken::Dot, GlobToken::Star, GlobToken::Everything][..]), 0..7),
            text in prop::collection::vec(prop::sample::select(&b"aab/$"[..]), 0..8),
        ) {
            let alternative = Alternative::new(&tokens).unwrap();
            prop_assert_eq!(alternative.matches(&text), matches_by_backtracking(&tokens, &text));
        }
    }

    #[test]
    fn the_longest_run_of_wildcards_matches_without_backtracking() {
        let tokens: Vec<_> =
            [GlobToken::Star, GlobToken::Byte(b'a')].into_iter().cycle().take(MAX_WILD_TOKENS).collect();
        let alternative = Alternative::new(&tokens).unwrap();
        assert!(alternative.matches(&[b'a'; 200]));
        assert!(!alternative.matches(&[b'a'; 62]));
    }
}
