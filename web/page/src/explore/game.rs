//! The game of guessing the law.

use crate::components::fields::choice;
use crate::components::{FigureCard, Shared};
use crate::session;
use indelscope::explore::game::{Round, SIZES, moral};
use indelscope::model::Family;
use indelscope::plot::explore::GAME;
use indelscope::wording::capitalised;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use yew::prelude::*;

const SCORES: &str = "indelscope scores 1";

#[derive(Clone)]
struct Play {
    gaps: u32,
    round: Shared<Round>,
    /// For each of the sizes.
    scores: BTreeMap<u32, Score>,
}

/// Rounds at one size.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Score {
    played: u32,
    won: u32,
    /// Those that the perfect reasoner won.
    ideal: u32,
}

impl Play {
    fn deal(gaps: u32, scores: BTreeMap<u32, Score>) -> Self {
        Self { gaps, round: Shared::new(Round::new((js_sys::Math::random() * 1e15) as u64, 0, gaps)), scores }
    }

    fn guess(mut self, family: Family) -> Self {
        let truth = self.round.law.family;
        let score = self.scores.entry(self.gaps).or_default();
        score.played += 1;
        score.won += u32::from(family == truth);
        score.ideal += u32::from(self.round.posterior.best() == truth);
        self.round.edit().guess = Some(family);
        self
    }
}

#[component]
pub fn Game() -> Html {
    let play = use_state(|| Play::deal(SIZES[0], session::read(SCORES).unwrap_or_default()));
    use_effect_with(play.scores.clone(), |scores| session::write(SCORES, scores));
    let answer = play.round.answer();
    let moral = use_memo(!play.scores.is_empty(), |&has_played| has_played.then(moral));
    let handle = play.clone();
    let set = Callback::from(move |next: Play| handle.set(next));
    let guess = |family: Family| {
        // The buttons stay enabled after a guess, so that the keyboard keeps its place.
        let now = (*play).clone();
        let onclick =
            set.reform(move |_| if now.round.guess.is_some() { now.clone() } else { now.clone().guess(family) });
        html! { <button class="guess" aria-pressed={(play.round.guess == Some(family)).to_string()} {onclick}>{ capitalised(family.label()) }</button> }
    };
    let gaps = play.gaps;
    let deal = set.reform({
        let scores = play.scores.clone();
        move |gaps| Play::deal(gaps, scores.clone())
    });
    html! {
        <section class="columns game">
            <div class="card stack">
                <div>
                    <h2>{ "Game: guess the law" }</h2>
                    <p class="muted">{ "One of the three laws, with a random mean length, made these gaps. A typical gene has about 20." }</p>
                </div>
                <div class="row" role="group" aria-label="Your guess">{ for Family::ALL.map(guess) }</div>
                <div class="row">
                    <button class="next" onclick={deal.reform(move |_| gaps)}>{ "Next round" }</button>
                    { choice("Gaps", SIZES.map(|gaps| (gaps, gaps.to_string())), &gaps, deal.clone()) }
                </div>
                <p class="answer" role="status">{ answer.unwrap_or_default() }</p>
                if let Some(moral) = &*moral {
                    for (gaps, Score { played, won, ideal }) in &play.scores {
                        <p class="score"><strong>{ format!("With {gaps} gaps, you: {won} of {played}. The perfect reasoner: {ideal}.") }</strong></p>
                    }
                    <p class="muted">{ moral }</p>
                }
            </div>
            <FigureCard<Round> figure={&GAME} subject={play.round.clone()} />
        </section>
    }
}
