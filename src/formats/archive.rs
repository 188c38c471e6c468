//! Zip archives, in and out, and tar archives in.

use crate::error::{FileProblem, InputError, Problem};
use crate::formats::{File, GZIP_MAGIC};
use crate::limits;
use flate2::read::MultiGzDecoder;
use std::collections::HashMap;
use std::io::{Cursor, Read, Write};
use zip::{ZipArchive, ZipWriter};

const ENDINGS: [&str; 4] = [".zip", ".tar.gz", ".tgz", ".tar"];

/// Replaces each file that is named as an archive by what it holds, in a folder named after it. One that is damaged
/// stays as it is, to be listed as unused, unless it is all there is.
pub fn unpack(files: Vec<File>) -> Result<Vec<File>, InputError> {
    let alone = files.len() == 1;
    let ending = |file: &File| ENDINGS.into_iter().find(|ending| file.name.to_lowercase().ends_with(ending));
    let (archives, mut plain): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| ending(file).is_some());
    for archive in archives {
        let before = plain.len();
        let ending = ending(&archive).unwrap_or_default();
        let folder = format!("{}/", &archive.name[..archive.name.len() - ending.len()]);
        let unpack = if ending == ".zip" { unpack_into } else { untar_into };
        match unpack(&archive, &folder, &mut plain) {
            Err(Problem::File(FileProblem::DamagedArchive(_))) if !alone => {
                plain.truncate(before);
                plain.push(archive);
            }
            result => result.map_err(|problem| archive.blame(problem))?,
        }
    }
    Ok(plain)
}

/// What one archive holds, under their paths within it.
pub fn entries(archive: &File) -> Result<Vec<File>, Problem> {
    let mut files = Vec::new();
    unpack_into(archive, "", &mut files)?;
    Ok(files)
}

fn unpack_into(file: &File, folder: &str, files: &mut Vec<File>) -> Result<(), Problem> {
    let damaged = |error: &dyn std::error::Error| FileProblem::DamagedArchive(error.to_string());
    let mut archive = ZipArchive::new(Cursor::new(&file.bytes)).map_err(|error| damaged(&error))?;
    limits::STUDY_FILES.check((files.len() + archive.len()) as u64)?;
    let mut total: u64 = files.iter().map(|file| file.bytes.len() as u64).sum();
    for index in 0..archive.len() {
        total = total.saturating_add(archive.by_index_raw(index).map_err(|error| damaged(&error))?.size());
    }
    limits::STUDY_BYTES.check(total)?;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|error| damaged(&error))?;
        let path = entry.name().map_err(|error| damaged(&error))?.replace('\\', "/");
        let path = path.trim_start_matches("./");
        let size = entry.size();
        if entry.is_file() && !is_clutter(path) {
            let mut bytes = Vec::new();
            // The stated size is what was checked against the limit, so no more than that is unpacked.
            entry.take(size + 1).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
            if bytes.len() as u64 != size {
                return Err(FileProblem::DamagedArchive(format!("{path} is not of its stated size")).into());
            }
            files.push(File::new(format!("{folder}{path}"), bytes));
        }
    }
    Ok(())
}

fn untar_into(file: &File, folder: &str, files: &mut Vec<File>) -> Result<(), Problem> {
    let damaged = |error: std::io::Error| FileProblem::DamagedArchive(error.to_string());
    let bytes = &file.bytes[..];
    let source: Box<dyn Read> =
        if bytes.starts_with(GZIP_MAGIC) { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) };
    let mut total: u64 = files.iter().map(|file| file.bytes.len() as u64).sum();
    // Headers and names take room too, and are read before their size can be checked.
    let mut archive = tar::Archive::new(source.take(limits::STUDY_BYTES.most + (128 << 20)));
    // Each link's path, and that of the file which it stands for.
    let mut links = Vec::new();
    for entry in archive.entries().map_err(damaged)? {
        let mut entry = entry.map_err(damaged)?;
        total = total.saturating_add(entry.size());
        limits::STUDY_BYTES.check(total).and(limits::STUDY_FILES.check((files.len() + links.len()) as u64 + 1))?;
        let path = String::from_utf8_lossy(&entry.path_bytes()).trim_start_matches("./").to_owned();
        let kind = entry.header().entry_type();
        if let Some(target) = entry.link_name_bytes().filter(|_| !is_clutter(&path)) {
            let from = if kind.is_symlink() { format!("{path}/..") } else { String::new() };
            links.push((path, normalised(&format!("{from}/{}", String::from_utf8_lossy(&target)))));
        } else if kind.is_file() && !is_clutter(&path) {
            let mut bytes = Vec::new();
            if entry.read_to_end(&mut bytes).map_err(damaged)? as u64 != entry.size() {
                return Err(FileProblem::DamagedArchive(format!("{path} is cut short")).into());
            }
            files.push(File::new(format!("{folder}{path}"), bytes));
        }
    }
    let places: HashMap<String, usize> = files.iter().map(|file| file.name.clone()).zip(0..).collect();
    for (path, target) in links {
        // One that leads out of the archive is an empty file, so that it is not passed over without a word.
        let bytes = places.get(&format!("{folder}{target}")).map(|&at| files[at].bytes.clone()).unwrap_or_default();
        total += bytes.len() as u64;
        limits::STUDY_BYTES.check(total)?;
        files.push(File::new(format!("{folder}{path}"), bytes));
    }
    Ok(())
}

/// Without `.` and `..`.
fn normalised(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/').filter(|part| !["", "."].contains(part)) {
        if part == ".." { _ = parts.pop() } else { parts.push(part) }
    }
    parts.join("/")
}

/// From paths, which must differ, and their contents.
pub fn pack(files: impl IntoIterator<Item = (String, impl AsRef<[u8]>)>) -> Vec<u8> {
    let attempt = || -> zip::result::ZipResult<_> {
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, contents) in files {
            writer.start_file(path, zip::write::SimpleFileOptions::DEFAULT)?;
            writer.write_all(contents.as_ref())?;
        }
        writer.finish()
    };
    attempt().expect("the paths differ, and memory takes every write").into_inner()
}

/// What an operating system leaves in folders and archives, and OrthoFinder's vast scratch folder.
pub fn is_clutter(path: &str) -> bool {
    path.split('/').any(|part| part.starts_with('.') || ["__MACOSX", "Thumbs.db", "WorkingDirectory"].contains(&part))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_packed_unpacks_and_damage_is_named() {
        let bytes = pack([("a/b.txt".to_owned(), "text".repeat(100))]);
        assert_eq!(
            unpack(vec![File::new("s.zip", bytes.clone())]),
            Ok(vec![File::new("s/a/b.txt", "text".repeat(100))])
        );
        let error = unpack(vec![File::new("s.zip", &bytes[..bytes.len() / 2])]).unwrap_err();
        assert!(error.to_string().starts_with("s.zip: the archive is damaged"), "{error}");
    }
}
