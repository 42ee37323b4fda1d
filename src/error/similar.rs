//! Finds the names that a misspelt one may have meant.

/// How far `candidate` is from `written`, if it is near enough to suggest. Case, `_` and `-` cost nothing.
pub fn distance(written: &str, candidate: &str) -> Option<usize> {
    let allowed = written.len().max(3) / 3;
    if written.len().abs_diff(candidate.len()) > allowed {
        return None;
    }
    let fold = |name: &str| name.to_lowercase().replace(['_', '-'], "");
    Some(strsim::osa_distance(&fold(written), &fold(candidate))).filter(|&distance| distance <= allowed)
}

/// Asks "did you mean …?" about the nearest of `candidates`, if one is near.
pub fn did_you_mean<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let near = candidates.into_iter().filter_map(|candidate| Some((distance(written, candidate)?, candidate)));
    near.min().map(|(_, nearest)| format!("did you mean `{nearest}`?"))
}

/// Whether `written` is `real` with one letter added, dropped, changed, or swapped with the next. Names that differ
/// only in a digit or a sign, such as `api21` and `api24`, are meant to differ.
pub fn is_slip(written: &str, real: &str) -> bool {
    if written.len().abs_diff(real.len()) > 4 {
        return false;
    }
    let start = written.chars().zip(real.chars()).take_while(|(one, other)| one == other);
    let start = start.map(|(character, _)| character.len_utf8()).sum();
    let (written, real) = (&written[start..], &real[start..]);
    let end = written.chars().rev().zip(real.chars().rev()).take_while(|(one, other)| one == other);
    let end: usize = end.map(|(character, _)| character.len_utf8()).sum();
    let (written, real) = (&written[..written.len() - end], &real[..real.len() - end]);
    let is_one_edit = match (written.chars().count(), real.chars().count()) {
        (0..=1, 0..=1) => true,
        (2, 2) => written.chars().eq(real.chars().rev()),
        _ => false,
    };
    is_one_edit && written.chars().chain(real.chars()).any(char::is_alphabetic)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_digit_or_a_sign_is_no_slip() {
        assert!(!is_slip("api21", "api24") && !is_slip("_Factory", "Factory"));
        assert!(is_slip("Vau1t", "Vault") && is_slip("Release", "release"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_slip_is_one_edit(written in "[abé]{0,4}", real in "[abé]{0,4}") {
            prop_assert_eq!(is_slip(&written, &real), strsim::osa_distance(&written, &real) == 1);
        }
    }
}
