//! A profile as one self-contained web page.

use serde_json::json;

use super::Profile;
use super::flame::FOLDED;

impl Profile {
    /// The page, with a flame graph and a table.
    pub fn page(&self, title: &str) -> String {
        let stacks = self.stacks.iter().zip(self.folded_times());
        let stacks: Vec<_> =
            stacks.map(|(stack, folded)| (stack.parent, stack.method, stack.self_ns, folded)).collect();
        let methods = Vec::from_iter(self.methods.iter().map(|method| {
            let mut row = json!(method);
            if let Some(mean) = method.mean_ns() {
                row["mean_ns"] = json!(mean);
                row["median_ns"] = json!(method.percentile_ns(50));
                row["p99_ns"] = json!(method.percentile_ns(99));
            }
            row
        }));
        let data = json!({
            "title": title,
            "methods": methods,
            "stacks": stacks,
            "foldedName": FOLDED,
            "omissions": self.omissions(),
        });
        // With no `<` in it, nothing in the data can end its script element. The script shows it only as text.
        let data = data.to_string().replace('<', "\\u003c");
        let (style, script) = (include_str!("page.css"), include_str!("page.js"));
        format!(include_str!("page.html"), style = style, data = data, script = script)
    }
}
