//! Every relative link leads to a file and a heading, and the index lists every page.

use std::path::{Path, PathBuf};

use super::page::Page;
use crate::support::project_path;

/// The targets of the page's links within the repository.
fn links(page: &Page) -> Vec<&str> {
    let mut targets = Vec::new();
    for line in &page.prose {
        for (start, _) in line.match_indices("](") {
            let is_in_code = line[..start].matches('`').count() % 2 == 1;
            let target = line[start + 2..].split(')').next().unwrap();
            if !is_in_code && !target.contains("://") {
                targets.push(target);
            }
        }
    }
    targets
}

/// The anchors that GitHub gives the page's headings.
fn anchors(page: &Page) -> Vec<String> {
    let headings = page.prose.iter().filter(|line| line.starts_with('#'));
    let anchor = |heading: &String| {
        let title = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        title.chars().filter(|letter| letter.is_alphanumeric() || ['-', '_'].contains(letter)).collect()
    };
    headings.map(anchor).collect()
}

/// The file that a link on this page leads to, if both it and the heading exist.
fn follow(page: &Page, link: &str) -> Option<PathBuf> {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let own = Path::new(&page.path);
    let path = if file.is_empty() { own.to_owned() } else { own.with_file_name(file) };
    let path = path.to_str().unwrap();
    let found = project_path(path).canonicalize().ok()?;
    let has_heading = anchor.is_empty() || anchors(&Page::read(path)).iter().any(|known| known == anchor);
    has_heading.then_some(found)
}

#[test]
fn every_link_resolves() {
    let mut pages = Page::manual();
    pages.push(Page::read("CHANGELOG.md"));
    let mut broken = Vec::new();
    for page in &pages {
        let dead = links(page).into_iter().filter(|link| follow(page, link).is_none());
        broken.extend(dead.map(|link| format!("{}: {link}", page.path)));
    }
    assert!(broken.is_empty(), "broken links:\n{}", broken.join("\n"));
}

#[test]
fn the_index_lists_every_page() {
    let index = Page::read("docs/README.md");
    let listed = Vec::from_iter(links(&index).into_iter().filter_map(|link| follow(&index, link)));
    let mut missing = Vec::from_iter(Page::manual().into_iter().map(|page| page.path));
    missing
        .retain(|path| !path.ends_with("README.md") && !listed.contains(&project_path(path).canonicalize().unwrap()));
    assert!(missing.is_empty(), "docs/README.md does not list {missing:?}");
}
