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
