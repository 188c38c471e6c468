//! The Explore tab's sliders and choices.

use crate::components::fields::{choice, field, slider};
use crate::session;
use indelscope::alphabet::Alphabet;
use indelscope::explore::{MEAN_LENGTHS, RATES, ROOT_LENGTHS, Setup, TREES};
use indelscope::model::Family;
use indelscope::wording::capitalised;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

const STARTING_TREE: &str = "((human:0.1,mouse:0.3):0.1,(chicken:0.3,frog:0.4):0.1);";
const OWN_TREE: &str = "indelscope own tree 1";

#[derive(PartialEq, Properties)]
pub struct Props {
    pub setup: Setup,
    pub on_change: Callback<Setup>,
}

#[component]
pub fn Controls(Props { setup, on_change }: &Props) -> Html {
    let range = |label, ends, step, value: f64, set| {
        slider(label, ends, step, value, value.to_string(), field(setup, on_change, set))
    };
    let is_own = TREES.iter().all(|tree| tree.0 != setup.tree);
    let last_own = use_mut_ref(|| session::read(OWN_TREE).unwrap_or(STARTING_TREE.to_owned()));
    if is_own {
        last_own.replace(setup.tree.clone());
    }
    let last_own = last_own.borrow().clone();
    use_effect_with(last_own.clone(), |tree| session::write(OWN_TREE, tree));
    let own = (last_own.as_str(), "your own…");
    let trees =
        TREES.map(|tree| (tree.0, tree.1)).into_iter().chain([own]).map(|(tree, label)| (tree.to_owned(), label));
    let on_tree = field(setup, on_change, |setup, tree| setup.tree = tree);
    let on_text = on_tree.reform(|event: Event| event.target_unchecked_into::<HtmlTextAreaElement>().value());
    let families = Family::ALL.map(|family| (family, capitalised(family.label())));
    let alphabets = [(Alphabet::Dna, "DNA"), (Alphabet::Protein, "protein")];
    html! {
        <div class="fields">
            { choice("Law", families, &setup.family, field(setup, on_change, |setup, family| setup.family = family)) }
            { range("Mean length", MEAN_LENGTHS, 0.5, setup.mean_length, |setup, x| setup.mean_length = x) }
            { range("Insertion rate", RATES, 0.001, setup.insertion_rate, |setup, x| setup.insertion_rate = x) }
            { range("Deletion rate", RATES, 0.001, setup.deletion_rate, |setup, x| setup.deletion_rate = x) }
            { range("Root length", ROOT_LENGTHS, 10.0, setup.root_length, |setup, x| setup.root_length = x) }
            { choice("Residues", alphabets, &setup.alphabet, field(setup, on_change, |setup, alphabet| setup.alphabet = alphabet)) }
            { choice("Tree", trees, &setup.tree, on_tree) }
            if is_own {
                <label class="slider wide">
                    { "In Newick, up to 40 tips. It goes into the link too." }
                    <textarea rows="3" spellcheck="false" value={setup.tree.clone()} onchange={on_text} />
                </label>
            }
            <button class="again" onclick={field(setup, on_change, |setup, _| setup.seed = setup.seed.wrapping_add(1))}>{ "Simulate again" }</button>
        </div>
    }
}
