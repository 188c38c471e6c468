//! Reading inputs and writing results.

use anyhow::Context;
use indelscope::formats::File;
use indelscope::formats::archive::is_clutter;
use indelscope::limits::FILE_BYTES;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;
use walkdir::{DirEntry, WalkDir};

#[derive(Debug, thiserror::Error)]
#[error("cannot write {target}: {cause}")]
pub struct WriteError {
    target: String,
    pub cause: io::Error,
}

impl WriteError {
    pub fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self { target: path.display().to_string(), cause }
    }
}

pub fn read(path: &Path) -> anyhow::Result<File> {
    let mut file = File::new(path.display().to_string(), Vec::new());
    let unreadable = || format!("cannot read {}", path.display());
    let source = std::fs::File::open(path).with_context(unreadable)?;
    FILE_BYTES.check(source.metadata().with_context(unreadable)?.len()).map_err(|problem| file.blame(problem))?;
    // A pipe has no size to check beforehand. One byte past the limit is enough for the reader to refuse it.
    source.take(FILE_BYTES.most + 1).read_to_end(&mut file.bytes).with_context(unreadable)?;
    Ok(file)
}

/// For a file that need not be there. A device or a pipe is not read, since that could block.
pub fn read_if_plain(path: &Path) -> Option<File> {
    if path.is_file() { read(path).ok() } else { None }
}

/// A file, or all within a folder in order of name, but for hidden clutter and the folder `skipped`, which is canonical.
pub fn walk(top: &Path, skipped: Option<&Path>) -> impl Iterator<Item = walkdir::Result<DirEntry>> {
    let wanted = move |entry: &DirEntry| {
        let is_skipped =
            |skipped| entry.file_type().is_dir() && entry.path().canonicalize().is_ok_and(|path| path == skipped);
        entry.depth() == 0 || !(skipped.is_some_and(is_skipped) || is_clutter(&entry.file_name().to_string_lossy()))
    };
    WalkDir::new(top).follow_links(true).sort_by_file_name().into_iter().filter_entry(wanted)
}

pub fn print(text: &str) -> Result<(), WriteError> {
    let mut output = io::stdout().lock();
    output.write_all(text.as_bytes()).and_then(|()| output.flush()).map_err(WriteError::at(Path::new("the output")))
}

pub fn make_folder(path: &Path) -> Result<(), WriteError> {
    std::fs::create_dir_all(path).map_err(WriteError::at(path))
}

pub const STDOUT: &str = "/dev/stdout";

/// An output must not replace an input, or another output.
pub fn check_outputs(inputs: impl Iterator<Item = impl AsRef<Path>>, outputs: &[&PathBuf]) -> anyhow::Result<()> {
    let resolved = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let mut taken: Vec<_> = inputs.map(|path| resolved(path.as_ref())).collect();
    for output in outputs.iter().filter(|output| output.as_os_str() != "/dev/null") {
        anyhow::ensure!(
            !taken.contains(&resolved(output)),
            "{} is named twice, and would be overwritten. Give each output a file of its own",
            output.display()
        );
        taken.push(resolved(output));
    }
    Ok(())
}

/// A file that appears whole, once it is finished, or not at all. A device or a pipe is written to directly.
pub struct Pending {
    path: PathBuf,
    writer: BufWriter<std::fs::File>,
    /// Removes the partial file when it is dropped.
    partial: Option<TempPath>,
}

impl Pending {
    /// A `large` file's partial copy is not hidden, so that one which Ctrl-C leaves behind is noticed.
    pub fn create(path: &Path, large: bool) -> Result<Self, WriteError> {
        // A link is followed, not replaced. /dev/stdout may lead to a plain file, which is not ours to replace either.
        let is_stdout = path.as_os_str() == STDOUT;
        let path = &path.canonicalize().ok().filter(|_| !is_stdout).unwrap_or_else(|| path.to_owned());
        let prefix = format!(
            "{}.partial-",
            if large { path.file_name().unwrap_or_default().to_string_lossy() } else { "".into() }
        );
        let attempt = || {
            if is_stdout || path.metadata().is_ok_and(|existing| !existing.is_file()) {
                return Ok((std::fs::File::options().append(true).open(path)?, None));
            }
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
            std::fs::create_dir_all(folder)?;
            // Made by `File::create_new`, so that it has the permissions of any other new file.
            let partial =
                tempfile::Builder::new().prefix(&prefix).make_in(folder, |path| std::fs::File::create_new(path))?;
            let (file, name) = partial.into_parts();
            Ok((file, Some(name)))
        };
        let (file, partial) = attempt().map_err(WriteError::at(path))?;
        Ok(Self { path: path.to_owned(), writer: BufWriter::new(file), partial })
    }

    pub fn writer(&mut self) -> &mut dyn Write {
        &mut self.writer
    }

    /// None appears unless all could be written.
    pub fn finish(mut files: Vec<Self>) -> Result<(), WriteError> {
        for Self { path, writer, partial } in &mut files {
            let flushed =
                writer.flush().and_then(|()| if partial.is_some() { writer.get_ref().sync_all() } else { Ok(()) });
            flushed.map_err(WriteError::at(path))?;
        }
        files.into_iter().try_for_each(|Self { path, partial, .. }| {
            partial
                .map_or(Ok(()), |partial| partial.persist(&path).map_err(io::Error::from))
                .map_err(WriteError::at(&path))
        })
    }
}

pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), WriteError> {
    let mut file = Pending::create(path, false)?;
    file.writer().write_all(contents.as_ref()).map_err(WriteError::at(path))?;
    Pending::finish(vec![file])
}
