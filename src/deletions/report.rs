//! What a run of the Deletions tool found. `docs/deletions.md` describes the fields.

use super::Fragments;
use crate::formats::table::Table;
use crate::report::Histogram;
use crate::row;
use crate::wording::{count, counted};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

/// One piece of a split read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flank {
    /// In the contig, from 0, the end excluded.
    pub span: [u32; 2],
    pub mapq: u8,
    /// Each base's probability on the Phred scale, before and after the mate's update.
    #[serde(with = "serde_bytes")]
    pub before: Vec<u8>,
    #[serde(with = "serde_bytes")]
    pub after: Vec<u8>,
}

/// A split read, and its mate if that is mapped.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub name: String,
    pub flanks: [Flank; 2],
    pub mate: Option<[u32; 2]>,
    /// Where it is not the read's own.
    pub mate_contig: Option<String>,
}

/// The depth around a deletion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DepthProfile {
    /// The bases that it shows on each side.
    pub reach: u32,
    /// Before, inside and after, each in even steps.
    pub depths: [Vec<f32>; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Genotype {
    #[serde(rename = "0/1")]
    Heterozygous,
    #[serde(rename = "1/1")]
    Homozygous,
}

impl Genotype {
    pub fn name(self) -> &'static str {
        if self == Self::Homozygous { "1/1" } else { "0/1" }
    }
}

/// A reason why a junction is not taken for a deletion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Filter {
    LowQuality,
    Duplicates,
    Chimeras,
    LevelDepth,
    InsertedCopy,
    NoPairs,
    Overlap,
}

impl Filter {
    pub const ALL: [Self; 7] = [
        Self::LowQuality,
        Self::Duplicates,
        Self::Chimeras,
        Self::LevelDepth,
        Self::InsertedCopy,
        Self::NoPairs,
        Self::Overlap,
    ];

    /// As in the VCF and the JSON.
    pub fn name(self) -> String {
        format!("{self:?}")
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::LowQuality => "Its quality is below the least that was asked for",
            Self::Duplicates => "All its reads are copies of one molecule",
            Self::Chimeras => "At this depth, the library's chimeras could give as many reads",
            Self::LevelDepth => "The depth inside does not fall as its reads imply",
            Self::InsertedCopy => "Other reads show it to be one end of an inserted copy",
            Self::NoPairs => "No pair spans it, although many should",
            Self::Overlap => "It is weak, and an overlapping junction is about as good or better",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub contig: String,
    /// Of the base before the deletion, from 1, at its leftmost place.
    pub position: u32,
    pub length: u32,
    /// How far it can slide to the right.
    pub homology: u32,
    pub base_before: char,
    pub fragments: u32,
    /// The sum of its molecules' MAPQ, up to 999.
    pub quality: u32,
    pub genotype: Genotype,
    pub allele_fraction: f64,
    /// Those that run unbroken across its start or its end, as a mean of the two.
    pub reference_fragments: u32,
    /// The distinct ones among its `fragments`.
    pub molecules: u32,
    /// Further molecules, with a read on each side.
    pub spanning_pairs: u32,
    pub depth_inside: f64,
    pub depth_beside: f64,
    /// Those that it fails.
    pub filters: Vec<Filter>,
    /// To be drawn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub profile: Option<DepthProfile>,
    /// Some of its reads, to be drawn.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<Evidence>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    pub pairs: u64,
    pub proper_pairs: u64,
    pub mapped_reads: u64,
    pub split_reads: u64,
}

impl Counts {
    pub(super) fn add(&mut self, more: Self) {
        self.pairs += more.pairs;
        self.proper_pairs += more.proper_pairs;
        self.mapped_reads += more.mapped_reads;
        self.split_reads += more.split_reads;
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeletionReport {
    pub contigs: usize,
    pub reference_bases: u64,
    pub counts: Counts,
    /// As given or estimated.
    pub fragments: Option<Fragments>,
    /// Of the unambiguous pairs among the first.
    pub fragment_lengths: Histogram,
    /// Those that pass, and those that do not. Both are in the reference's order.
    pub calls: Vec<Call>,
    pub filtered: Vec<Call>,
    pub warnings: Vec<String>,
}

impl DeletionReport {
    pub fn summary(&self) -> String {
        let found = match self.calls.len() {
            0 => "No deletion of 20 bases or more was found.".into(),
            1 => "One deletion of 20 bases or more was found.".into(),
            calls => format!("{} deletions of 20 bases or more were found.", count(calls)),
        };
        match self.filtered.len() {
            0 => found,
            failed => format!("{found} {} failed a filter.", counted(failed, "junction")),
        }
    }

    /// Drops what only the figure of a call needs.
    pub fn drop_drawings(&mut self) {
        for call in self.calls.iter_mut().chain(&mut self.filtered) {
            call.evidence.clear();
            call.profile = None;
        }
    }

    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let Counts { pairs, proper_pairs, mapped_reads, split_reads } = self.counts;
        let share = |part: u64, whole: u64| format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64);
        vec![
            ("Contigs", count(self.contigs)),
            ("Reference bases", count(self.reference_bases)),
            ("Pairs", count(pairs)),
            ("Reads mapped", share(mapped_reads, 2 * pairs)),
            ("Proper pairs", share(proper_pairs, pairs)),
            ("Split reads", count(split_reads)),
            ("Fragment length", self.fragments.map_or("unknown".into(), |law| law.to_string())),
        ]
    }
}

impl Call {
    /// The best supported first.
    pub fn ranked(calls: &[Self]) -> Vec<&Self> {
        let mut ranked: Vec<&Self> = calls.iter().collect();
        ranked.sort_by_key(|call| Reverse((call.quality, call.fragments)));
        ranked
    }

    pub fn table(calls: &[&Self]) -> Table {
        let row = |call: &&Self| {
            let failed: Vec<String> = call.filters.iter().map(|filter| filter.name()).collect();
            row![
                &*call.contig,
                call.position,
                call.length,
                if failed.is_empty() { "PASS".into() } else { failed.join(", ") },
                call.genotype.name(),
                call.allele_fraction,
                call.fragments,
                call.reference_fragments,
                call.spanning_pairs,
                call.homology,
                call.quality
            ]
        };
        let header = [
            "contig",
            "position",
            "length",
            "filter",
            "genotype",
            "fraction",
            "fragments",
            "unbroken",
            "pairs",
            "homology",
            "quality",
        ];
        Table::new(&header, calls.iter().map(row))
    }
}
