//! The genetic codes, by NCBI's numbers.

use crate::alphabet::UNKNOWN;
use crate::error::{Problem, ValueProblem};
use crate::wording::list;

/// With the bases in the order ACGT.
const STANDARD: &[u8; 64] = b"KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSS*CWCLFLF";

/// The number that keeps DNA as it is.
pub const NONE: u8 = 0;

/// Each one's number, its name, and the codons in which it differs from the standard code.
pub const CODES: [(u8, &str, &str); 24] = [
    (1, "standard", ""),
    (2, "vertebrate mitochondrial", "AGA* AGG* ATAM TGAW"),
    (3, "yeast mitochondrial", "ATAM CTAT CTCT CTGT CTTT TGAW"),
    (4, "Mycoplasma, mould mitochondrial", "TGAW"),
    (5, "invertebrate mitochondrial", "AGAS AGGS ATAM TGAW"),
    (6, "ciliate", "TAAQ TAGQ"),
    (9, "echinoderm mitochondrial", "AAAN AGAS AGGS TGAW"),
    (10, "euplotid", "TGAC"),
    (11, "bacterial, plastid", ""),
    (12, "alternative yeast", "CTGS"),
    (13, "ascidian mitochondrial", "AGAG AGGG ATAM TGAW"),
    (14, "alternative flatworm mitochondrial", "AAAN AGAS AGGS TAAY TGAW"),
    (15, "Blepharisma", "TAGQ"),
    (16, "chlorophycean mitochondrial", "TAGL"),
    (21, "trematode mitochondrial", "AAAN AGAS AGGS ATAM TGAW"),
    (22, "Scenedesmus mitochondrial", "TAGL TCA*"),
    (23, "Thraustochytrium mitochondrial", "TTA*"),
    (24, "Rhabdopleuridae mitochondrial", "AGAS AGGK TGAW"),
    (25, "Gracilibacteria", "TGAG"),
    (26, "Pachysolen", "CTGA"),
    (29, "Mesodinium", "TAAY TAGY"),
    (30, "peritrich", "TAAE TAGE"),
    (32, "Balanophoraceae plastid", "TAGW"),
    (33, "Cephalodiscidae mitochondrial", "AGAS AGGK TAAY TGAW"),
];

#[derive(Clone, Copy)]
pub struct GeneticCode {
    letters: [u8; 64],
    /// Whether the user named it. If not, TGA proves nothing about the frame, since many codes read it as an amino acid.
    is_known: bool,
}

const TGA: usize = 56;

impl GeneticCode {
    /// Without a number, the standard code is assumed. [`NONE`] gives none.
    pub fn new(number: Option<u8>) -> Result<Option<Self>, Problem> {
        let Some(&(.., changes)) = CODES.iter().find(|code| code.0 == number.unwrap_or(1)) else {
            let known = CODES.map(|code| code.0.to_string()).join(", ");
            let unknown = ValueProblem::UnknownCode(list([known, format!("{NONE} for no translation")]));
            return if number == Some(NONE) { Ok(None) } else { Err(unknown.into()) };
        };
        let mut letters = *STANDARD;
        for change in changes.split_whitespace().map(str::as_bytes) {
            let base = |letter: &u8| b"ACGT".iter().position(|base| base == letter).unwrap_or(0);
            letters[change[..3].iter().fold(0, |index, letter| 4 * index + base(letter))] = change[3];
        }
        Ok(Some(Self { letters, is_known: number.is_some() }))
    }

    /// Of three residue codes, unless one is unknown.
    pub(crate) fn index(codon: &[u8; 3]) -> Option<usize> {
        codon.iter().try_fold(0, |index, &code| (code < UNKNOWN).then_some(4 * index + usize::from(code)))
    }

    /// `*` for a stop, and `X` if a base is unknown.
    pub fn letter(&self, codon: &[u8; 3]) -> u8 {
        Self::index(codon).map_or(b'X', |index| self.letters[index])
    }

    pub(crate) fn is_sure_stop(&self, codon: &[u8; 3]) -> bool {
        self.letter(codon) == b'*' && (self.is_known || Self::index(codon) != Some(TGA))
    }
}
