//! Keeps the Study tab and the browser's store in step.

use super::state::{Action, State};
use super::store::{self, Held, STUDIES};
use crate::storage::{Change, Changed, confirm, use_changes};
use yew::platform::spawn_local;
use yew::prelude::*;

pub struct Keeping {
    pub forget: Callback<MouseEvent>,
    /// Says so, if what is shown is not in the store.
    pub notice: Html,
}

/// Restores the store once, and then keeps it up with the studies.
#[hook]
pub fn use_storage(state: &State, dispatch: &Callback<Action>) -> Keeping {
    let not_kept = use_state_eq(|| None::<String>);
    use_effect_with(dispatch.clone(), |dispatch| {
        let dispatch = dispatch.clone();
        // If the store cannot be read, the first write says so.
        spawn_local(async move { dispatch.emit(Action::Restore(store::read().await.unwrap_or_default())) });
    });
    let has_work = state.shown.is_worth_keeping() || !state.shelf.is_empty();
    let keep = Callback::from({
        let state = state.clone();
        let not_kept = not_kept.setter();
        move |()| {
            let shown = [&state.shown].into_iter().filter(|held| held.is_worth_keeping());
            let studies: Vec<Held> = shown.chain(&state.shelf).cloned().collect();
            let dropped = state.dropped.clone();
            let not_kept = not_kept.clone();
            spawn_local(async move {
                let outcome = if studies.is_empty() { Ok(()) } else { store::write(&studies, &dropped).await };
                not_kept.set(outcome.err().map(|cause| {
                    format!("These results could not be kept in the browser's storage ({cause}). Download them before you leave.")
                }));
            });
        }
    });
    use_effect_with(state.shown.clone(), {
        let keep = keep.clone();
        move |_| keep.emit(())
    });
    let needs = (not_kept.setter(), has_work, dispatch.clone());
    let on_change = use_callback(needs, |Changed { was_cleared, is_own }, (not_kept, has_work, dispatch)| {
        if was_cleared && *has_work {
            not_kept.set(Some(
                "These results were forgotten in another tab, and will be gone when this one closes.".into(),
            ));
        } else if !is_own {
            // Or else this tab's next write would undo the other's.
            let dispatch = dispatch.clone();
            spawn_local(async move { dispatch.emit(Action::Adopt(store::read_choices().await.unwrap_or_default())) });
        }
    });
    use_changes(STUDIES, on_change);
    let dispatch = dispatch.clone();
    let forget = Callback::from(move |_| {
        if confirm("Forget every study that this device keeps? This cannot be undone.") {
            dispatch.emit(Action::Forget);
            let dispatch = dispatch.clone();
            spawn_local(async move {
                if let Err(cause) = STUDIES.change(Change { clear: true, ..Change::default() }).await {
                    dispatch.emit(Action::Refuse(format!("The browser's storage could not be emptied ({cause}).")));
                }
            });
        }
    });
    let notice = not_kept.as_ref().filter(|_| has_work).map(|message| {
        html! {
            <p class="error not-kept" role="alert">{ message }{ " " }<button class="link" onclick={keep.reform(drop)}>{ "Keep them" }</button></p>
        }
    });
    Keeping { forget, notice: notice.unwrap_or_default() }
}
