//! Printing: results to stdout, everything else to stderr.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use clap::builder::styling::{AnsiColor, Style};

use super::escape::{Escaping, printable};
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verbosity {
    Quiet,
    Normal,
    Verbose,
}

impl Verbosity {
    pub fn from_flags(quiet: bool, verbose: bool) -> Self {
        match (quiet, verbose) {
            (true, _) => Self::Quiet,
            (_, true) => Self::Verbose,
            _ => Self::Normal,
        }
    }
}

pub struct Console {
    verbosity: Verbosity,
    closed: AtomicBool,
}

impl Console {
    pub fn new(verbosity: Verbosity) -> Self {
        Self { verbosity, closed: AtomicBool::new(false) }
    }

    pub fn verbosity(&self) -> Verbosity {
        self.verbosity
    }

    /// Writes `text` to stdout, with whatever could steer a terminal escaped.
    ///
    /// A reader that has gone away, as in `classweave dump app.jar | head`, is no failure: the text is discarded and
    /// the command keeps its exit status.
    pub fn print(&self, text: impl Display) -> Result<()> {
        self.stream(|stdout| stdout.write_all(text.to_string().as_bytes()))
    }

    /// As [`print`](Self::print), for more text than should be held in memory.
    pub fn stream(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let mut stdout = io::BufWriter::new(Escaping::new(anstream::stdout().lock()));
        self.note_outcome(write(&mut stdout).and_then(|()| stdout.flush()))
    }

    /// As [`print`](Self::print), for text that was escaped before it was coloured. Colours reach only a terminal.
    pub fn print_unescaped(&self, text: impl Display) -> Result<()> {
        let mut stdout = anstream::stdout().lock();
        self.note_outcome(stdout.write_all(text.to_string().as_bytes()).and_then(|()| stdout.flush()))
    }

    fn note_outcome(&self, written: io::Result<()>) -> Result<()> {
        match written {
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => self.closed.store(true, Ordering::Relaxed),
            other => other.map_err(|cause| Error::io("standard output", cause))?,
        }
        Ok(())
    }

    /// Whether stdout has lost its reader, so that a long listing can stop early.
    pub fn is_closed(&self) -> bool {
        self.closed.load(Ordering::Relaxed)
    }

    /// A line of progress or summary, unless `--quiet`.
    pub fn status(&self, text: impl Display) {
        self.tell(Verbosity::Normal, "", Style::new(), text);
    }

    /// A line for `--verbose` only.
    pub fn detail(&self, text: impl Display) {
        self.tell(Verbosity::Verbose, "", Style::new(), text);
    }

    pub fn warning(&self, text: impl Display) {
        self.tell(Verbosity::Normal, "warning: ", AnsiColor::Yellow.on_default().bold(), text);
    }

    pub fn error(&self, text: impl Display) {
        self.tell(Verbosity::Quiet, "error: ", AnsiColor::Red.on_default().bold(), text);
    }

    fn tell(&self, needs: Verbosity, label: &str, style: Style, text: impl Display) {
        if self.verbosity < needs {
            return;
        }
        let text = text.to_string();
        // A diagnostic with a source snippet brings its own label.
        let text = printable(text.strip_prefix(label).unwrap_or(&text).trim_end());
        // There is nowhere left to report a failure to write to stderr.
        let _ = anstream::stderr().write_all(format!("{style}{label}{style:#}{text}\n").as_bytes());
    }
}
