//! The guided lesson on rejection ABC, and on what real genes do to it.

use crate::components::fields::field;
use crate::components::{FigureCard, Shared, explained};
use indelscope::explore::game::Round;
use indelscope::explore::lesson::{Lesson, Step};
use indelscope::explore::pitfalls::{Trimmed, WrongExon};
use indelscope::explore::{Sample, Setup};
use indelscope::plot::explore::{LESSON, TRIMMED, WRONG_EXON};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub setup: Setup,
    /// Absent while the sliders give an error.
    pub sample: Option<Shared<Sample>>,
    pub on_change: Callback<Setup>,
}

/// The step's text and figures.
fn contents(setup: &Setup, sample: Option<&Sample>) -> (String, Html) {
    match (setup.step, sample) {
        (Step::Exon, _) => {
            let exon = WrongExon::new(setup);
            let text = exon.text();
            let figure = |(figure, round)| html! { <FigureCard<Round> {figure} subject={Shared::new(round)} /> };
            (text, WRONG_EXON.iter().zip([exon.clean, exon.faulty]).map(figure).collect())
        }
        (_, None) => ("This step goes on once the settings above give an alignment.".into(), Html::default()),
        (Step::Trimming, Some(sample)) => {
            let trimmed = Trimmed::new(sample);
            (trimmed.text(), html! { <FigureCard<Trimmed> figure={&TRIMMED} subject={Shared::new(trimmed)} /> })
        }
        (_, Some(sample)) => {
            let lesson = Shared::new(Lesson::new(setup, sample));
            let figure = |figure| html! { <FigureCard<Lesson> {figure} subject={lesson.clone()} /> };
            (lesson.text(), LESSON.iter().map(figure).collect())
        }
    }
}

#[component]
pub fn LessonView(Props { setup, sample, on_change }: &Props) -> Html {
    let (text, figures) = contents(setup, sample.as_deref());
    let on_step = field(setup, on_change, |setup, step| setup.step = step);
    let button = |step: Step| {
        html! { <button aria-pressed={(setup.step == step).to_string()} onclick={on_step.reform(move |_| step)}>{ step.label() }</button> }
    };
    html! {
        <section class="stack lesson">
            <div class="card stack tight">
                <h2>{ "Lesson: from the alignment back to the sliders" }</h2>
                <div class="row" role="group" aria-label="Steps">{ for Step::ALL.map(button) }</div>
                <p aria-live="polite">{ explained(&text) }</p>
            </div>
            <div class="columns narrow">{ figures }</div>
        </section>
    }
}
