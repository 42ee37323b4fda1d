//! What an archive is written to.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use super::blob::Blob;

pub trait Sink: Write + Send {
    /// Gives the archive up, and keeps what has been written of it for reading.
    fn abandon(self) -> io::Result<Blob>;
}

/// A new file in the staging directory.
pub struct StagedFile {
    path: PathBuf,
    file: BufWriter<File>,
}

impl StagedFile {
    pub fn create(path: PathBuf) -> io::Result<Self> {
        Ok(Self { file: BufWriter::with_capacity(64 << 10, File::create(&path)?), path })
    }

    /// Closes the file, which must have been flushed.
    pub fn into_path(self) -> PathBuf {
        self.path
    }
}

impl Write for StagedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Sink for StagedFile {
    fn abandon(mut self) -> io::Result<Blob> {
        self.flush()?;
        let written = Blob::open(&self.path)?;
        // This only frees the space early. The staging directory is emptied in any case.
        let _ = fs::remove_file(&self.path);
        Ok(written)
    }
}

impl Sink for Vec<u8> {
    fn abandon(self) -> io::Result<Blob> {
        Ok(Blob::in_memory(self))
    }
}

impl Sink for io::Sink {
    fn abandon(self) -> io::Result<Blob> {
        Ok(Blob::in_memory(Vec::new()))
    }
}
