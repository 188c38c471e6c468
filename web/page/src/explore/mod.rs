//! The Explore tab: sliders, and what they do to an alignment. It computes on the page's own thread.

mod controls;
mod game;
mod lesson;

use crate::address;
use crate::components::{FigureCard, Shared, TableCard, Viewer, error};
use crate::session;
use controls::Controls;
use game::Game;
use gloo_timers::callback::Timeout;
use indelscope::explore::lesson::Step;
use indelscope::explore::{Sample, Setup};
use indelscope::plot::alignment::{REALIGNED, TRUE};
use indelscope::plot::explore::LAWS;
use lesson::LessonView;
use yew::prelude::*;

/// Safari refuses more than a few changes of address a second.
const ADDRESS_DELAY_MS: u32 = 350;
/// For a reload while the address names another tab.
const SETUP: &str = "indelscope explore 1";

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Of the address, while it names this tab.
    pub query: Option<Shared<String>>,
}

#[component]
pub fn ExploreTab(Props { query }: &Props) -> Html {
    let read = |query: &Option<Shared<String>>| {
        query.as_deref().filter(|query| !query.is_empty()).map(|query| Setup::from_query(query))
    };
    let kept = || session::read(SETUP).map(|query: String| Setup::from_query(&query));
    let setup = use_state_eq(|| read(query).or_else(kept).and_then(Result::ok).unwrap_or_default());
    use_effect_with(query.clone(), {
        let setup = setup.setter();
        move |query| read(query).into_iter().flatten().for_each(|addressed| setup.set(addressed))
    });
    use_effect_with(((*setup).clone(), query.clone()), |(setup, query)| {
        session::write(SETUP, &setup.to_query());
        let fragment = format!("#explore?{}", setup.to_query());
        let timer = query.as_ref().map(|_| Timeout::new(ADDRESS_DELAY_MS, move || address::replace(&fragment)));
        move || drop(timer)
    });
    // A step of the lesson leaves the simulation as it is.
    let sample = use_memo(Setup { step: Step::Data, ..(*setup).clone() }, |setup| {
        Sample::new(setup).map(Shared::new).map_err(|error| error.to_string())
    });
    let laws = Shared::new((*setup).clone());
    let on_change = use_callback(setup.setter(), |changed, setup| setup.set(changed));
    html! {
        <div class="stack">
            <h2 class="narrow-only">{ "What do these models do to an alignment?" }</h2>
            <div class="bench">
                <section class="card stack sliders">
                    <div class="intro">
                        <h2>{ "What do these models do to an alignment?" }</h2>
                        <p class="muted">{ "The address holds your settings, so you can send it as a link." }</p>
                    </div>
                    if let Some(Err(cause)) = read(query) {
                        { error(&format!("The settings in the link could not be read ({cause}), so they were not used.")) }
                    }
                    <Controls setup={(*setup).clone()} on_change={&on_change} />
                </section>
                <div class="stack">
                    <div class="columns narrow">
                        for figure in &LAWS {
                            <FigureCard<Setup> {figure} subject={laws.clone()} />
                        }
                    </div>
                    { sample.as_ref().as_ref().map_or_else(|message| html! { <p class="error" role="alert">{ message }</p> }, simulation) }
                    <LessonView setup={(*setup).clone()} sample={sample.as_ref().clone().ok()} {on_change} />
                </div>
            </div>
            <Game />
        </div>
    }
}

fn simulation(sample: &Shared<Sample>) -> Html {
    let [truth, realigned] = sample.views.clone().map(Shared);
    html! {
        <>
            <p class="events">{ sample.sentence() }</p>
            <Viewer figure={&TRUE} view={truth} />
            <Viewer figure={&REALIGNED} view={realigned} />
            <TableCard
                name="statistics"
                title="The 27 statistics"
                caption="They sum up an alignment's gaps. A unique gap is one start and end, however many rows share it."
                table={Shared::new(sample.table())}
            />
        </>
    }
}
