//! Words to lines: spacing, indentation, comments and the numbering of labels.

use std::fmt::Write;

const INDENT: &str = "    ";

#[derive(Default)]
pub struct Writer {
    text: String,
    depth: usize,
    /// What ends the current line.
    comment: String,
    /// Where labels are named or could be placed. They are numbered once it is known which are used.
    marks: Vec<LabelMention>,
    spent: usize,
}

struct LabelMention {
    position: usize,
    offset: usize,
    is_use: bool,
}

#[derive(Clone, Copy)]
pub struct Checkpoint {
    length: usize,
    depth: usize,
    marks: usize,
    comment: usize,
}

impl Writer {
    pub fn word(&mut self, word: &str) {
        let is_attached = word.is_empty()
            || word.starts_with(['(', ')', ']', ',', ':'])
            || self.text.is_empty()
            || self.text.ends_with([' ', '\n', '(', '[', '@'])
            || self.text.ends_with("::");
        if !is_attached {
            self.text.push(' ');
        }
        self.text.push_str(word);
        self.spent += word.len() + 1;
    }

    pub fn number(&mut self, number: impl ToString) {
        self.word(&number.to_string());
    }

    /// Starts a line with `word`.
    pub fn line(&mut self, word: &str) {
        self.end_line();
        self.text.push('\n');
        (0..self.depth).for_each(|_| self.text.push_str(INDENT));
        self.spent += self.depth * INDENT.len();
        self.word(word);
    }

    pub fn comment(&mut self, text: &str) {
        self.comment += if self.comment.is_empty() { "  // " } else { "; " };
        self.comment += text;
        self.spent += text.len();
    }

    pub fn end_line(&mut self) {
        self.text += &self.comment;
        self.comment.clear();
    }

    pub fn open(&mut self) {
        self.word("{");
        self.depth += 1;
    }

    pub fn close(&mut self) {
        self.depth -= 1;
        if self.text.ends_with('{') { self.text.push('}') } else { self.line("}") }
    }

    pub fn use_label(&mut self, offset: usize) {
        self.word("L");
        self.marks.push(LabelMention { position: self.text.len(), offset, is_use: true });
    }

    /// Leaves room for a line with the label of `offset`.
    pub fn offer_label(&mut self, offset: usize) {
        self.end_line();
        self.marks.push(LabelMention { position: self.text.len(), offset, is_use: false });
    }

    /// Numbers the labels of a method's code from the top, and places those that are used.
    pub fn settle_labels(&mut self) {
        let marks = std::mem::take(&mut self.marks);
        let mut used = Vec::from_iter(marks.iter().filter(|mark| mark.is_use).map(|mark| mark.offset));
        used.sort_unstable();
        used.dedup();
        let start = marks.first().map_or(self.text.len(), |mark| mark.position);
        let (unsettled, mut from) = (self.text.split_off(start), 0);
        for mark in marks {
            let Ok(number) = used.binary_search(&mark.offset) else { continue };
            self.text += &unsettled[from..mark.position - start];
            from = mark.position - start;
            let _ = match mark.is_use {
                true => write!(self.text, "{number}"),
                false => write!(self.text, "\n{:1$}L{number}:", "", self.depth * INDENT.len() - 2),
            };
        }
        self.text += &unsettled[from..];
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { length: self.text.len(), depth: self.depth, marks: self.marks.len(), comment: self.comment.len() }
    }

    pub fn since(&self, checkpoint: Checkpoint) -> &str {
        &self.text[checkpoint.length..]
    }

    pub fn roll_back(&mut self, checkpoint: Checkpoint) {
        self.text.truncate(checkpoint.length);
        self.marks.truncate(checkpoint.marks);
        self.comment.truncate(self.comment.floor_char_boundary(checkpoint.comment));
        self.depth = checkpoint.depth;
    }

    /// How much has been written, counting what was taken back.
    pub fn spent(&self) -> usize {
        self.spent
    }

    /// Takes the lines so far, each ended. The indentation carries on.
    pub fn take(&mut self) -> String {
        self.end_line();
        let text = std::mem::take(&mut self.text);
        if text.is_empty() { text } else { format!("{}\n", text.trim_start_matches('\n')) }
    }
}
