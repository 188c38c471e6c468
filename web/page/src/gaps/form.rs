//! What the Gaps tab would align, and how.

use crate::components::Shared;
use indelscope::formats::File;
use indelscope::gaps::sequences::suits;
use indelscope::gaps::{Choices, GapModel, Sequence};
use indelscope_messages::Request;

pub const NAMES: [&str; 2] = ["first", "second"];

/// The two boxes are what is aligned. A file of more sequences fills them through a choice.
#[derive(Clone, Default, PartialEq)]
pub struct Form {
    pub boxes: [String; 2],
    pub offered: Option<Offer>,
    pub choices: Choices,
    pub model: Option<Shared<GapModel>>,
    /// Says which setting the last sequences put back.
    pub reset: Option<String>,
}

#[derive(Clone, PartialEq)]
pub struct Offer {
    pub sequences: Shared<Vec<Sequence>>,
    pub chosen: [usize; 2],
}

impl Form {
    pub fn take(&mut self, sequences: Vec<Sequence>) {
        match &sequences[..] {
            [] => {}
            // A lone sequence completes a pair, or starts a new one.
            [one] => match self.boxes.iter().position(|text| text.trim().is_empty()) {
                Some(empty) => self.boxes[empty] = one.to_fasta(),
                None => self.boxes = [one.to_fasta(), String::new()],
            },
            [first, second, ..] => self.boxes = [first, second].map(Sequence::to_fasta),
        }
        self.offered = (sequences.len() > 2).then(|| Offer { sequences: Shared::new(sequences), chosen: [0, 1] });
        self.suit();
    }

    pub fn load(&mut self, files: &[File]) -> Result<(), String> {
        self.take(read(files)?);
        Ok(())
    }

    /// Files that were dropped on one box leave the other's text alone, unless they are just a pair.
    pub fn load_into(&mut self, side: usize, files: &[File]) -> Result<(), String> {
        let sequences = read(files)?;
        match &sequences[..] {
            [one] => self.type_in(side, one.to_fasta()),
            [_, _, _, ..] if !self.boxes[1 - side].trim().is_empty() => {
                self.type_in(side, sequences[side].to_fasta());
                self.offered = Some(Offer { sequences: Shared::new(sequences), chosen: [0, 1] });
            }
            _ => self.take(sequences),
        }
        Ok(())
    }

    pub fn type_in(&mut self, side: usize, text: String) {
        self.boxes[side] = text;
        self.suit();
    }

    /// Only the box whose choice changed is filled anew, since the other may have been typed in.
    pub fn choose(&mut self, chosen: [usize; 2]) {
        let Some(offer) = &mut self.offered else { return };
        for side in (0..2).filter(|&side| offer.chosen[side] != chosen[side]) {
            self.boxes[side] = offer.sequences[chosen[side]].to_fasta();
        }
        offer.chosen = chosen;
    }

    /// Drops a matrix or a model that is for the other alphabet than the sequences now have.
    fn suit(&mut self) {
        if self.choices.matrix.is_none() && self.model.is_none() {
            return;
        }
        let Ok(sequences) = self.sequences() else { return };
        let matrix = self.choices.matrix.take_if(|matrix| !suits(*matrix, &sequences));
        let model = self.model.take_if(|model| !suits(model.scoring.matrix, &sequences));
        if let Some(what) = model.map(|_| "Your model").or(matrix.map(|matrix| matrix.label())) {
            self.reset =
                Some(format!("{what} is not for this kind of sequence, so the letters now choose the matrix."));
        }
    }

    /// Whatever the boxes hold is read as one list, so that both sequences may be pasted into one.
    fn sequences(&self) -> Result<Vec<Sequence>, String> {
        let filled = NAMES.iter().zip(&self.boxes).filter(|(_, text)| !text.trim().is_empty());
        read(&filled.map(|(name, text)| File::new(*name, text.as_bytes())).collect::<Vec<_>>())
    }

    /// What Run would ask for, if the boxes hold two sequences.
    pub fn request(&self) -> Option<Request> {
        let pair = self.sequences().ok()?.try_into().ok()?;
        Some(Request::Gaps(pair, self.choices, self.model.as_deref().cloned().map(Box::new)))
    }

    /// Of more than two sequences, it offers the choice instead.
    pub fn run(&mut self) -> Result<Option<Request>, String> {
        let sequences = self.sequences()?;
        match sequences.len() {
            0 | 1 => Err("Two sequences are needed. Paste one into each box.".into()),
            2 => Ok(self.request()),
            _ => {
                self.take(sequences);
                Ok(None)
            }
        }
    }
}

fn read(files: &[File]) -> Result<Vec<Sequence>, String> {
    let each: Result<Vec<_>, _> = files.iter().map(Sequence::read_all).collect();
    each.map(|each| each.concat()).map_err(|error| error.to_string())
}
