//! The page: state and components. Every number that it shows was computed by the library.

mod address;
pub mod canvas;
mod components;
mod deletions;
mod engine;
mod explore;
mod files;
mod gaps;
mod infer;
mod job;
mod session;
mod storage;
mod study;

use address::TABS;
use yew::prelude::*;

#[component]
pub fn App() -> Html {
    let address = address::use_address();
    let shown = address.tab;
    let query = |tab: &str| (tab == shown).then(|| address.query.clone());
    let visited = use_mut_ref(|| vec![TABS[0]]);
    visited.borrow_mut().retain(|&tab| tab != shown);
    visited.borrow_mut().push(shown);
    let sent = use_state(|| None);
    let on_send = use_callback(sent.setter(), |pair, sent| {
        sent.set(Some(components::Shared::new(pair)));
        address::go_to("gaps");
    });
    let panel = |tab: &'static str, contents: Html| {
        html! { <div class={tab} hidden={tab != shown}>if visited.borrow().contains(&tab) { { contents } }</div> }
    };
    // A tab starts at its first visit. It then stays mounted while hidden, so that its run goes on.
    html! {
        <>
            <header class="masthead">
                <div class="row">
                    <h1><img src="icon.svg" alt="" width="24" height="24" />{ "indelscope" }</h1>
                    <nav class="row">
                        for tab in TABS {
                            <a href={format!("#{tab}")} aria-current={(tab == shown).then_some("page")}>{ indelscope::wording::capitalised(tab) }</a>
                        }
                    </nav>
                    <p class="muted push">{ "Runs in this tab. Your data are sent nowhere." }</p>
                </div>
            </header>
            <main>
                { panel("infer", html! { <infer::InferTab {on_send} /> }) }
                { panel("study", html! { <study::StudyTab query={query("study")} /> }) }
                { panel("explore", html! { <explore::ExploreTab query={query("explore")} /> }) }
                { panel("gaps", html! { <gaps::GapsTab sent={(*sent).clone()} /> }) }
                { panel("deletions", html! { <deletions::DeletionsTab /> }) }
            </main>
        </>
    }
}
