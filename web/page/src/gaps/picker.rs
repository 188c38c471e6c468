//! Choosing two sequences among many.

use crate::components::Shared;
use crate::components::fields::{choice, field};
use indelscope::alignment_view::AlignmentView;
use indelscope::alphabet::GAP;
use indelscope::gaps::Sequence;
use yew::prelude::*;

pub fn chooser<'a>(
    names: impl Iterator<Item = &'a str> + Clone,
    chosen: [usize; 2],
    on_choose: &Callback<[usize; 2]>,
) -> Html {
    html! {
        <>
            { choice("First", names.clone().enumerate(), &chosen[0], field(&chosen, on_choose, |chosen, index| chosen[0] = index)) }
            { choice("Second", names.enumerate(), &chosen[1], field(&chosen, on_choose, |chosen, index| chosen[1] = index)) }
        </>
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub view: Shared<AlignmentView>,
    pub on_send: Callback<[Sequence; 2]>,
}

/// It must be made anew for each view.
#[component]
pub fn RowPicker(Props { view, on_send }: &Props) -> Html {
    let chosen = use_state(|| [0, 1]);
    let onclick = on_send.reform({
        let view = view.clone();
        let chosen = *chosen;
        move |_| {
            let alignment = &view.alignment;
            chosen.map(|r: usize| {
                let letters = alignment.rows[r]
                    .iter()
                    .filter(|&&code| code != GAP)
                    .map(|&code| char::from(alignment.alphabet.letter(code)));
                Sequence { name: alignment.names[r].clone(), letters: letters.collect() }
            })
        }
    });
    let setter = chosen.setter();
    html! {
        <div class="card row picker">
            <p>{ "Which gaps between two rows can be trusted?" }</p>
            { chooser(view.alignment.names.iter().map(String::as_str), *chosen, &Callback::from(move |chosen| setter.set(chosen))) }
            <button class="send" {onclick}>{ "Open in Gaps" }</button>
        </div>
    }
}
