//! What a run of the Deletions tool found. `docs/deletions.md` describes the fields.

use super::Fragments;
use crate::formats::table::Table;
use crate::report::Histogram;
use crate::row;
use crate::wording::{count, significant};
use serde::{Deserialize, Serialize};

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

/// A split read, and its mate if that lies on the same contig.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub name: String,
    pub flanks: [Flank; 2],
    pub mate: Option<[u32; 2]>,
}

impl Evidence {
    pub(crate) fn mapq(&self) -> u8 {
        self.flanks[0].mapq.min(self.flanks[1].mapq)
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
    /// The sum over fragments of the weaker flank's MAPQ, up to 999.
    pub quality: u32,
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
    pub calls: Vec<Call>,
    pub warnings: Vec<String>,
}

impl DeletionReport {
    pub fn summary(&self) -> String {
        match self.calls.len() {
            0 => "No deletion of 20 bases or more was found.".into(),
            1 => "One deletion of 20 bases or more was found.".into(),
            calls => format!("{} deletions of 20 bases or more were found.", count(calls)),
        }
    }

    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let Counts { pairs, proper_pairs, mapped_reads, split_reads } = self.counts;
        let share = |part: u64, whole: u64| format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64);
        let fragments =
            |Fragments { mean, deviation }| format!("{} ± {}", significant(mean, 3), significant(deviation, 2));
        vec![
            ("Contigs", count(self.contigs)),
            ("Reference bases", count(self.reference_bases)),
            ("Pairs", count(pairs)),
            ("Reads mapped", share(mapped_reads, 2 * pairs)),
            ("Proper pairs", share(proper_pairs, pairs)),
            ("Split reads", count(split_reads)),
            ("Fragment length", self.fragments.map_or("unknown".into(), fragments)),
        ]
    }

    pub fn table(&self) -> Table {
        let rows = self
            .calls
            .iter()
            .map(|call| row![&*call.contig, call.position, call.length, call.homology, call.fragments, call.quality]);
        Table::new(&["contig", "position", "length", "homology", "fragments", "quality"], rows)
    }
}
