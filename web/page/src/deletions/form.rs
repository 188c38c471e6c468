//! The files and settings of the Deletions tab, and which slot a file goes to.

use indelscope::deletions::Options;
use indelscope::wording::list;
use indelscope_messages::{Handle, Request};
use web_sys::File;

#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    Reference,
    Reads,
    Mates,
}

#[derive(Clone, Default, PartialEq)]
pub struct Form {
    /// By slot.
    pub files: [Option<File>; 3],
    pub options: Options,
}

/// The slot that a file's ending points to. Its content is not read here.
fn slot_by_name(file: &File) -> Option<Slot> {
    let name = file.name().to_lowercase();
    let has = |endings: &[&str]| name.split('.').skip(1).any(|ending| endings.contains(&ending));
    has(&["fq", "fastq"]).then_some(Slot::Reads).or(has(&["fa", "fasta", "fna", "fas"]).then_some(Slot::Reference))
}

/// Whether the names differ only in one 1 that becomes a 2, where that numbers a mate: as in `x_1.fq` or `x_R1_001.fq`.
fn are_mates(first: &File, second: &File) -> bool {
    let [first, second] = [first, second].map(File::name);
    let becomes_second = |(at, _): (usize, &str)| {
        first[..at].ends_with(['_', '.', '-', 'R', 'r']) && format!("{}2{}", &first[..at], &first[at + 1..]) == second
    };
    first.match_indices('1').any(becomes_second)
}

impl Form {
    /// One file goes to the slot where it was `put`. Otherwise they are told apart by name.
    pub fn with(mut self, mut files: Vec<File>, put: Option<Slot>) -> Result<Self, String> {
        files.sort_by_key(File::name);
        let has_reference = files.iter().any(|file| slot_by_name(file) == Some(Slot::Reference));
        let has_reads = files.iter().any(|file| slot_by_name(file) == Some(Slot::Reads));
        let slot_of = |file: &File| match (slot_by_name(file), put) {
            (_, Some(put)) if files.len() == 1 => Some(put),
            (Some(slot), _) => Some(slot),
            (None, Some(Slot::Reads | Slot::Mates)) => Some(Slot::Reads),
            (None, _) => has_reference.then_some(Slot::Reads).or(has_reads.then_some(Slot::Reference)),
        };
        let of = |slot: Option<Slot>| files.iter().filter(|file| slot_of(file) == slot).cloned().collect::<Vec<_>>();
        let [references, reads, mates] = [Slot::Reference, Slot::Reads, Slot::Mates].map(|slot| of(Some(slot)));
        if references.len() > 1 || reads.len() > 2 || !of(None).is_empty() {
            let names = list(files.iter().map(File::name));
            return Err(format!("It is not clear where {names} should go. Drop each file on its own box."));
        }
        let [reference, first, second] = &mut self.files;
        *reference = references.into_iter().next().or(reference.take());
        *second = mates.into_iter().next().or(second.take());
        match (&reads[..], first.clone()) {
            ([one, other], _) => [*first, *second] = [one, other].map(|file| Some(file.clone())),
            // Beside the boxes, the two files of one sample may be dropped one by one, in either order.
            ([one], Some(held)) if put.is_none() && are_mates(&held, one) => *second = Some(one.clone()),
            ([one], Some(held)) if put.is_none() && are_mates(one, &held) => {
                [*first, *second] = [Some(one.clone()), Some(held)]
            }
            ([one], held) => {
                // The last sample's second file leaves with its first.
                second.take_if(|mate| held.is_some_and(|held| are_mates(&held, mate)) && !are_mates(one, mate));
                *first = Some(one.clone());
            }
            _ => {}
        }
        Ok(self)
    }

    pub fn request(&self) -> Option<Request> {
        let files = self.files.iter().flatten().map(|file| Handle(file.into()));
        self.files[..2].iter().all(Option::is_some).then(|| Request::Deletions(files.collect(), self.options.clone()))
    }

    pub fn example(&self) -> Request {
        Request::Deletions(Vec::new(), self.options.clone())
    }
}
