//! Reading the part of Markdown that the manual uses.

use crate::support::{entries, project_path};

pub struct Page {
    /// From the root of the repository, with `/` between folders.
    pub path: String,
    /// The lines outside fenced blocks.
    pub prose: Vec<String>,
    blocks: Vec<Block>,
}

struct Block {
    language: String,
    text: String,
}

impl Page {
    pub fn read(path: &str) -> Self {
        let text = std::fs::read_to_string(project_path(path)).unwrap();
        let mut page = Self { path: path.to_owned(), prose: Vec::new(), blocks: Vec::new() };
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            if let Some(language) = line.trim_start().strip_prefix("```") {
                let inside = lines.by_ref().take_while(|line| line.trim() != "```");
                let text = inside.map(|line| format!("{line}\n")).collect();
                page.blocks.push(Block { language: language.to_owned(), text });
            } else {
                page.prose.push(line.to_owned());
            }
        }
        page
    }

    /// The README, and then every page under `docs/`.
    pub fn manual() -> Vec<Self> {
        let names = entries(project_path("docs")).into_keys().filter(|name| name.ends_with(".md"));
        let mut pages = vec![Self::read("README.md")];
        pages.extend(names.map(|name| Self::read(&format!("docs/{name}"))));
        pages
    }

    /// The text of each fenced block in one of these languages.
    pub fn blocks(&self, languages: &[&str]) -> Vec<String> {
        let wanted = self.blocks.iter().filter(|block| languages.contains(&block.language.as_str()));
        wanted.map(|block| block.text.clone()).collect()
    }
}
