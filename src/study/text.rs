//! What a study shows, in words.

use super::{Comparison, Group, Pooled, Summary};
use crate::model::{Family, Measure};
use crate::report::Interval;
use crate::wording::{count, counted, list, percent};

impl Pooled {
    fn interval(&self, measure: Measure) -> Option<Interval> {
        self.estimates[measure].as_ref().map(|estimate| estimate.interval)
    }

    fn bias_sentence(&self) -> String {
        let Some(bias) = self.interval(Measure::DeletionBias) else {
            return "Too few data sets can tell whether deletions outnumber insertions.".into();
        };
        let finding = if bias.low > 1.0 {
            "Deletions outnumber insertions"
        } else if bias.high < 1.0 {
            "Insertions outnumber deletions"
        } else {
            "Neither deletions nor insertions are shown to be commoner"
        };
        format!("{finding}: there are {}.", bias.text_with(" deletions for each insertion"))
    }

    fn size_sentence(&self) -> Option<String> {
        let rate = self.interval(Measure::TotalRate)?.times(100.0).text_with(" indels for every 100 substitutions");
        let length = self.length_text().map_or(String::new(), |length| format!(", with a mean length of {length}"));
        Some(format!("The median gene has {rate}{length}."))
    }

    fn length_text(&self) -> Option<String> {
        Some(self.interval(Measure::MeanLength)?.text_with(&format!(" {}s", self.alphabet?.residue())))
    }
}

impl Group {
    /// Its name, and how many of its data sets count for the measure, unless all do.
    fn counted_for(&self, measure: Measure) -> String {
        match &self.pool.pooled.estimates[measure] {
            Some(estimate) if estimate.datasets < self.pool.shares_from => {
                format!("{} ({} of its {})", self.name, count(estimate.datasets), counted(self.datasets, "data set"))
            }
            _ => self.name.clone(),
        }
    }
}

impl Comparison {
    /// If the interval excludes 1. The larger group comes first.
    fn difference(&self, measure: Measure, groups: &[Group]) -> Option<String> {
        let ratio = self.ratios[measure].filter(|ratio| !ratio.holds(1.0))?;
        let named = |name: &String| groups.iter().find(|group| group.name == *name);
        let [first, second] = self.groups.each_ref().map(|name| named(name).map(|group| group.counted_for(measure)));
        let (first, second) = first.zip(second)?;
        let (ratio, larger, smaller) =
            if ratio.low > 1.0 { (ratio, first, second) } else { (ratio.inverse(), second, first) };
        let (subject, scale) = match measure {
            Measure::DeletionBias => ("The deletion bias is", "high"),
            Measure::TotalRate => ("Indels are", "frequent"),
            Measure::MeanLength => ("Indels are", "long"),
            Measure::MeanInsertionLength => ("Insertions are", "long"),
            Measure::MeanDeletionLength => ("Deletions are", "long"),
        };
        Some(format!("{subject} {} as {scale} in {larger} as in {smaller}.", ratio.text_with(" times")))
    }
}

impl Summary {
    /// Whether deletions dominate, how common and how long indels are, which law they follow, and how groups differ.
    pub fn paragraph(&self) -> String {
        if self.datasets == 0 {
            return "No finished data set passes the filters.".into();
        }
        let pooled = &self.pool.pooled;
        if self.pool.shares_from < 2 {
            return "Pooling takes two or more data sets that fit, run by the calibrated method.".into();
        }
        let sentences = [Some(pooled.bias_sentence()), pooled.size_sentence(), self.law_sentence()];
        sentences
            .into_iter()
            .flatten()
            .chain(self.group_sentences())
            .chain([self.basis()])
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn basis(&self) -> String {
        let all = self.pool.shares_from;
        let on_fewer = |measure: Measure| {
            let own = self.pool.pooled.estimates[measure].as_ref()?.datasets;
            (own < all).then(|| format!("the {} on {}", measure.label(), count(own)))
        };
        let fewer = list(Measure::MAIN.into_iter().filter_map(on_fewer));
        let but = if fewer.is_empty() { fewer } else { format!(", but {fewer}") };
        format!("This rests on {}{but}. The brackets hold 95% intervals.", counted(all, "data set"))
    }

    fn law_sentence(&self) -> Option<String> {
        let shares = self.pool.shares?;
        let best = self.pool.best_family()?;
        Some(if shares[best].low > 0.5 {
            format!("The lengths follow a {} law in {} of the genes.", best.label(), shares[best].percent_text())
        } else {
            let all = Family::ALL.map(|family| format!("{} {}", family.label(), shares[family].percent_text()));
            format!("No length law is shown to hold in most genes; their shares are {}.", list(all))
        })
    }

    fn group_sentences(&self) -> Vec<String> {
        const MOST_SHOWN: usize = 4;
        let pairs = || self.comparisons.iter().flat_map(|pair| Measure::MAIN.map(|measure| (pair, measure)));
        let mut sentences: Vec<String> =
            pairs().filter_map(|(pair, measure)| pair.difference(measure, &self.groups)).collect();
        let differences = sentences.len();
        sentences.truncate(MOST_SHOWN);
        if let [pair] = &self.comparisons[..] {
            let alike = |measure: Measure| {
                let ratio = pair.ratios[measure].filter(|ratio| ratio.holds(1.0))?;
                Some(format!("the {}, {}", measure.label(), ratio.text()))
            };
            let alike: Vec<String> = Measure::MAIN.into_iter().filter_map(alike).collect();
            let [first, second] = &pair.groups;
            sentences.extend(
                (!alike.is_empty())
                    .then(|| format!("The ratio of {first} to {second} could be 1 for {}.", alike.join(", and for "))),
            );
        } else if !self.comparisons.is_empty() {
            let made = pairs().filter(|(pair, measure)| pair.ratios[*measure].is_some()).count();
            sentences.push(format!(
                "Of {} between groups, {} a difference; by chance alone, one in twenty would.",
                counted(made, "comparison"),
                if differences == 1 { "1 shows".into() } else { format!("{} show", count(differences)) }
            ));
        }
        if self.comparisons.iter().any(|pair| !pair.same_alphabet) {
            sentences.extend(self.lengths_by_group());
        }
        sentences
    }

    /// Where their units differ, so that no ratio is given.
    fn lengths_by_group(&self) -> Option<String> {
        let length = |group: &Group| Some(format!("{} in {}", group.pool.pooled.length_text()?, group.name));
        let lengths: Vec<String> = self.groups.iter().filter_map(length).collect();
        (!lengths.is_empty()).then(|| {
            format!(
                "Rates and lengths are not compared across alphabets. The mean length is {}; an amino acid stands for \
                 three bases.",
                list(lengths)
            )
        })
    }

    /// How the data sets' own most probable laws fell.
    pub fn tally_sentence(&self) -> Option<String> {
        let counts =
            Family::ALL.map(|family| format!("{} in {}", family.label(), count(self.families[family].datasets)));
        (self.datasets > 0).then(|| {
            format!(
                "Of {}, the most probable law is {}. On realigned simulations, that choice is right {} of the time.",
                counted(self.datasets, "data set"),
                list(counts),
                percent(self.accuracy)
            )
        })
    }

    /// Which data sets were left out of what. A group adds what the whole study's notes cannot tell.
    pub fn notes(&self) -> Vec<String> {
        let whole = &self.pool.pooled;
        let of_group = |group: &Group| {
            let missing = Measure::MAIN.into_iter().filter(|&measure| group.pool.pooled.estimates[measure].is_none());
            let missing: Vec<String> = missing.map(Measure::label).collect();
            let why = match group.pool.pooled.alphabet {
                None if group.pool.shares_from > 0 => "it mixes nucleotide and protein data sets",
                _ => "too few of its data sets count",
            };
            (!missing.is_empty())
                .then(|| format!("The group {} lacks a pooled {}, since {why}.", group.name, list(missing)))
        };
        let on_trimmed =
            self.groups.iter().filter(|group| group.pool.pooled.relies_on_trimmed() && !whole.relies_on_trimmed());
        let on_trimmed = on_trimmed.map(|group| {
            format!(
                "The group {} is mostly trimmed, so such genes do count for its own rate and mean length.",
                group.name
            )
        });
        let loose = self.datasets - self.groups.iter().map(|group| group.datasets).sum::<usize>();
        let loose =
            (loose > 0 && !self.groups.is_empty()).then(|| format!("In no group: {}.", counted(loose, "data set")));
        whole
            .notes
            .iter()
            .cloned()
            .chain(on_trimmed)
            .chain(self.groups.iter().filter_map(of_group))
            .chain(loose)
            .collect()
    }

    /// The genes and taxa that deserve a look.
    pub fn first_looks(&self) -> Vec<String> {
        let genes = self.disagreements().into_iter().map(|(dataset, finding)| format!("{dataset} ({finding})"));
        let taxa = self.taxa.iter().map(|taxon| {
            let [worst, datasets] = [taxon.among_worst, taxon.datasets].map(count);
            format!(
                "{} (among the worst in {worst} of {datasets} data sets, where {} would be usual)",
                taxon.name,
                count(taxon.expected.round())
            )
        });
        let genes = (!self.outliers.is_empty()).then(|| format!("Unlike the rest: {}.", list(genes)));
        let taxa = (!self.taxa.is_empty()).then(|| {
            format!(
                "Often set aside or suspect: {}. That points to a bad assembly or annotation, or to a very distant \
                 taxon.",
                list(taxa)
            )
        });
        genes.into_iter().chain(taxa).collect()
    }
}
