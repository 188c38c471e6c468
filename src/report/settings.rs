//! What the user chooses for a run.

use crate::input::Preparation;
use crate::model::Ranges;
use crate::wording::list;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "command", derive(clap::ValueEnum))]
pub enum Method {
    /// Probabilities calibrated on simulations that went through the aligner
    #[default]
    Calibrated,
    /// The procedure of Wygoda et al. (2024), which is overconfident on alignments that an aligner made
    Paper,
}

impl Method {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Calibrated => "calibrated",
            Self::Paper => "paper",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "command", derive(clap::ValueEnum))]
pub enum AlignerChoice {
    /// Pass your sequences and every simulation through the built-in aligner, which follows MAFFT's FFT-NS-2
    #[default]
    Mafft,
    /// Take the alignment as the true one. Right only for simulated data
    None,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "command", derive(clap::ValueEnum))]
pub enum Effort {
    /// About half the simulations (a tenth under the paper method), for a first look
    Quick,
    /// Enough that seeds agree to a few points of probability
    #[default]
    Standard,
    /// Five times the simulations, for publication. The paper method stays at its published size
    Thorough,
}

impl Effort {
    pub fn name(self) -> &'static str {
        match self {
            Self::Quick => "quick",
            Self::Standard => "standard",
            Self::Thorough => "thorough",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "command", derive(clap::ValueEnum))]
pub enum EventsChoice {
    /// Unless the data are so large that this would take longer than the rest of the run
    #[default]
    Auto,
    /// At any size
    Always,
    /// For a faster study
    Never,
}

impl EventsChoice {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Always => "always",
            Self::Never => "never",
        }
    }

    pub(crate) fn is_auto(&self) -> bool {
        *self == Self::Auto
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub method: Method,
    pub aligner: AlignerChoice,
    pub effort: Effort,
    pub seed: u64,
    #[serde(default, skip_serializing_if = "Ranges::is_empty")]
    pub priors: Ranges,
    /// Sequences to leave out. This and the next six shape the data set, before any inference.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exclude: Vec<String>,
    /// Rows, each with the tip that it is, although their names differ.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pairs: Vec<[String; 2]>,
    /// What the user changed in the files before the run, in sentences. They are only recorded.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edits: Vec<String>,
    /// Sequences on whose branch the tree is rooted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outgroup: Vec<String>,
    /// Whether the tree is built from the alignment.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub build_tree: bool,
    /// Whether it is scaled to the sequences' divergence, as a species tree must be.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub scale_tree: bool,
    /// NCBI's number, or 0 to keep coding DNA as it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub genetic_code: Option<u8>,
    #[serde(default, skip_serializing_if = "EventsChoice::is_auto")]
    pub events: EventsChoice,
    /// The sequence by whose residues the events are numbered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
}

impl Settings {
    pub fn preparation(&self) -> Preparation {
        let Self { exclude, pairs, edits, outgroup, genetic_code, scale_tree, .. } = self.clone();
        Preparation { exclude, pairs, edits, outgroup, genetic_code, scale_tree }
    }

    /// Such as "calibrated method, standard effort, realigned, seed 1, without t3".
    pub fn text(&self) -> String {
        let mut parts = vec![
            format!("{} method", self.method.name()),
            format!("{} effort", self.effort.name()),
            if self.aligner == AlignerChoice::Mafft { "realigned" } else { "alignment taken as true" }.into(),
            format!("seed {}", self.seed),
        ];
        parts.extend(
            self.priors.iter().map(|(quantity, [low, high])| format!("{} from {low} to {high}", quantity.label())),
        );
        parts.extend((!self.exclude.is_empty()).then(|| format!("without {}", list(&self.exclude))));
        parts.extend(self.pairs.iter().map(|[row, tip]| format!("{row} as {tip}")));
        parts.extend((!self.outgroup.is_empty()).then(|| format!("rooted on {}", list(&self.outgroup))));
        parts.extend(self.reference.iter().map(|name| format!("numbered by {name}")));
        parts.extend(self.genetic_code.map(|number| format!("genetic code {number}")));
        parts.extend((!self.events.is_auto()).then(|| format!("events {}", self.events.name())));
        parts.extend(self.build_tree.then(|| "built tree".into()));
        parts.extend(self.scale_tree.then(|| "scaled tree".into()));
        parts.join(", ")
    }

    /// As `indelscope infer` takes them.
    pub fn options(&self) -> Vec<String> {
        let mut words = Vec::new();
        let mut option = |name: &str, value: String| words.extend([format!("--{name}"), value]);
        option("method", self.method.name().into());
        option("aligner", if self.aligner == AlignerChoice::Mafft { "mafft" } else { "none" }.into());
        option("effort", self.effort.name().into());
        option("seed", self.seed.to_string());
        self.priors
            .iter()
            .for_each(|(quantity, [low, high])| option("prior", format!("{}={low},{high}", quantity.name())));
        self.exclude.iter().for_each(|name| option("exclude", name.clone()));
        self.pairs.iter().for_each(|pair| option("pair", pair.join("=")));
        self.outgroup.iter().for_each(|name| option("outgroup", name.clone()));
        self.reference.iter().for_each(|name| option("reference", name.clone()));
        self.genetic_code.iter().for_each(|number| option("genetic-code", number.to_string()));
        if !self.events.is_auto() {
            option("events", self.events.name().into());
        }
        words.extend(self.build_tree.then(|| "--build-tree".into()));
        words.extend(self.scale_tree.then(|| "--scale-tree".into()));
        words
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            method: Method::default(),
            aligner: AlignerChoice::default(),
            effort: Effort::default(),
            seed: 1,
            priors: Ranges::new(),
            exclude: Vec::new(),
            pairs: Vec::new(),
            edits: Vec::new(),
            outgroup: Vec::new(),
            build_tree: false,
            scale_tree: false,
            genetic_code: None,
            events: EventsChoice::default(),
            reference: None,
        }
    }
}
