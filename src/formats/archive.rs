//! Zip archives, in and out.

use crate::error::{FileProblem, InputError, Problem};
use crate::formats::File;
use crate::limits;
use std::io::{Cursor, Read, Write};
use zip::{ZipArchive, ZipWriter};

/// Replaces each file named `.zip` by what it holds, in a folder named after it. One that is damaged stays as it
/// is, to be listed as unused, unless it is all there is.
pub fn unpack(files: Vec<File>) -> Result<Vec<File>, InputError> {
    let alone = files.len() == 1;
    let (archives, mut plain): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|file| file.name.to_lowercase().ends_with(".zip"));
    for archive in archives {
        let before = plain.len();
        let folder = format!("{}/", &archive.name[..archive.name.len() - ".zip".len()]);
        match unpack_into(&archive, &folder, &mut plain) {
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

/// What an operating system leaves in folders and archives.
pub fn is_clutter(path: &str) -> bool {
    path.split('/').any(|part| part.starts_with('.') || part == "__MACOSX" || part == "Thumbs.db")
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
