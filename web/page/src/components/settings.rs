//! The settings of a run.

use super::fields::{choice, field, names, number};
use super::{Typed, explained};
use indelscope::genetic_code::{CODES, NONE};
use indelscope::infer::default_prior;
use indelscope::model::Quantity;
use indelscope::report::{AlignerChoice, Effort, Method, Settings};
use indelscope::typed::whole_number;
use indelscope::wording::capitalised;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub settings: Settings,
    pub disabled: bool,
    pub on_change: Callback<Settings>,
    /// Shown after the outgroup.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn SettingsForm(Props { settings, disabled, on_change, children }: &Props) -> Html {
    let methods = [(Method::Calibrated, "calibrated"), (Method::Paper, "as in the paper")];
    let efforts = match settings.method {
        Method::Paper => {
            vec![(Effort::Quick, "303,000 simulations"), (settings.effort.max(Effort::Standard), "all 3,003,000")]
        }
        Method::Calibrated => {
            [Effort::Quick, Effort::Standard, Effort::Thorough].map(|effort| (effort, effort.name())).into()
        }
    };
    let aligners = [(AlignerChoice::Mafft, "realign, like MAFFT"), (AlignerChoice::None, "none (true alignment)")];
    let codes = CODES.iter().map(|&(number, name, _)| (Some(number), format!("{number}: {name}")));
    let codes = [(None, "default".into()), (Some(NONE), "none: keep as DNA".into())].into_iter().chain(codes);
    // The paper's method takes minutes on a phone at its full size, so each method starts at its own effort.
    let on_method = field(settings, on_change, |settings, method| {
        settings.method = method;
        settings.effort = if method == Method::Paper { Effort::Quick } else { Effort::Standard };
    });
    let on_new_seed = field(settings, on_change, |settings, _: MouseEvent| {
        // 32 bits, as in the command, because many readers of JSON round integers above 2^53.
        if let Ok(seed) = getrandom::u32() {
            settings.seed = seed.into();
        }
    });
    html! {
        <fieldset class="row settings" disabled={*disabled} aria-label="Settings">
            { choice("Method", methods, &settings.method, on_method) }
            { choice("Effort", efforts, &settings.effort, field(settings, on_change, |settings, effort| settings.effort = effort)) }
            { choice("Aligner", aligners, &settings.aligner, field(settings, on_change, |settings, aligner| settings.aligner = aligner)) }
            { names("Outgroup", &settings.outgroup, field(settings, on_change, |settings, names| settings.outgroup = names)) }
            { choice("Genetic code", codes, &settings.genetic_code, field(settings, on_change, |settings, code| settings.genetic_code = code)) }
            { children.clone() }
            <div class="row">
                { number("Seed", settings.seed, whole_number, field(settings, on_change, |settings, seed| settings.seed = seed)) }
                <button class="new-seed" title="Draw a seed at random" onclick={on_new_seed}>{ "New seed" }</button>
            </div>
        </fieldset>
    }
}

#[component]
pub fn PriorsForm(Props { settings, disabled, on_change, .. }: &Props) -> Html {
    let text = |[low, high]: [f64; 2]| format!("{low} to {high}");
    let range = |quantity: Quantity| {
        let value = settings.priors.get(&quantity).copied().map(text).unwrap_or_default();
        let placeholder = match quantity {
            Quantity::RootLength => "from the data".to_owned(),
            _ => text(default_prior(settings.method, 1, 1).range(quantity)),
        };
        let settings = settings.clone();
        let on_change = on_change.clone();
        let take = Callback::from(move |typed: String| {
            let mut changed = settings.clone();
            changed.priors.remove(&quantity);
            if indelscope::typed::decimal(&typed).is_ok() {
                return Err("it reads as one number. Write two, as in “100 to 500”".into());
            }
            if !typed.trim().is_empty() {
                changed.priors.insert(quantity, quantity.parse_range(&typed).map_err(|problem| problem.to_string())?);
            }
            on_change.emit(changed);
            Ok(())
        });
        html! { <Typed label={capitalised(quantity.label())} name={quantity.name()} {value} {placeholder} {take} /> }
    };
    // Once open it stays so, or clearing a box would hide it.
    let has_been_set = use_mut_ref(|| false);
    *has_been_set.borrow_mut() |= !settings.priors.is_empty();
    html! {
        <details class="priors" open={*has_been_set.borrow()}>
            <summary>{ "Priors" }{ if settings.priors.is_empty() { "" } else { " (changed)" } }</summary>
            <div class="stack tight">
                <p class="muted">{ explained("Write each prior as “low to high”, or leave it empty for the default. The \
                    probabilities of Zipf, geometric and Poisson depend on these ranges.") }</p>
                <fieldset class="fields settings" disabled={*disabled} aria-label="Priors">{ for Quantity::ALL.map(range) }</fieldset>
            </div>
        </details>
    }
}
