//! One data set of a study, in full.

use crate::components::{ReportView, Shared};
use crate::job::{Action, use_job};
use indelscope::study::Entry;
use indelscope_messages::{Request, Response};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub entry: Shared<Entry>,
}

/// It must be made anew for each data set. A study keeps no alignments to draw, so the worker reads this one again.
#[component]
pub fn Opened(Props { entry }: &Props) -> Html {
    let (job, dispatch) = use_job();
    let inputs = use_memo((), |()| entry.pair.as_ref().map(|pair| Shared::new(pair.inputs())));
    use_effect_with((), {
        let request = inputs.as_deref().cloned().zip(entry.digest());
        let request = request.map(|(inputs, digest)| Request::Inspect(inputs, digest.settings.clone()));
        move |()| request.into_iter().for_each(|request| dispatch.emit(Action::Start(request)))
    });
    let read = use_memo(job.answer().cloned(), |answer| match answer.as_deref() {
        Some(Response::Overview(_, view)) => view.clone().map(Shared::new),
        _ => None,
    });
    let Some((finished, report)) = entry.finished().and_then(|finished| Some((finished, finished.report()?))) else {
        return Html::default();
    };
    let view = finished.view.clone().map(Shared).or((*read).clone());
    let notice = html! {
        <div class="row">
            <h3 class="name">{ &entry.name }</h3>
            <a class="push back" href="#study">{ "Back to the table" }</a>
        </div>
    };
    html! {
        <ReportView report={Shared(report.clone())} view={view.clone()} inputs={(*inputs).clone()} {notice}>
            if view.is_none() && inputs.is_none() {
                <p class="muted">{ "To see the alignment, bring the study's files again." }</p>
            }
        </ReportView>
    }
}
