//! The alignment viewer: the library's figure, with a viewport that follows sliders and gestures.

use super::fields::slider;
use super::{FigureCard, Gesture, Motion, Shared};
use indelscope::alignment_view::{AlignmentView, Highlight};
use indelscope::plot::Figure;
use indelscope::plot::alignment::FramedView;
use indelscope::plot::viewport::{Layout, TOP, Viewport};
use std::rc::Rc;
use yew::prelude::*;

/// A slider has no place on the canvas, and what it does hardly depends on the width.
const NOMINAL_WIDTH: f64 = 900.0;

#[derive(Properties)]
pub struct Props {
    pub figure: &'static Figure<FramedView>,
    pub view: Shared<AlignmentView>,
    #[prop_or_default]
    pub highlight: Option<Shared<Highlight>>,
    /// What is lit, in words.
    #[prop_or_default]
    pub lit: AttrValue,
    /// Gets the event whose mark or gap was clicked.
    #[prop_or_default]
    pub on_event: Option<Callback<usize>>,
}

impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        (&self.view, &self.highlight, &self.lit) == (&other.view, &other.highlight, &other.lit)
    }
}

/// Moves come faster than renders, so each is applied to the latest viewport.
#[derive(Default, PartialEq)]
struct Position(Viewport);

impl Reducible for Position {
    type Action = Box<dyn FnOnce(Viewport) -> Viewport>;

    fn reduce(self: Rc<Self>, change: Self::Action) -> Rc<Self> {
        Rc::new(Self(change(self.0)))
    }
}

fn moved(view: &AlignmentView, viewport: Viewport, Gesture { motion, at, width }: Gesture) -> Viewport {
    let layout = Layout::new(view, viewport, width);
    match motion {
        Motion::Press if at.1 < TOP => layout.jumped(at.0),
        Motion::Drag { from, .. } if from.1 < TOP => layout.jumped(at.0),
        Motion::Drag { by, .. } => layout.panned(by),
        Motion::Slide(by) => layout.panned((by, 0.0)),
        Motion::Pinch(by) => layout.zoomed(view, viewport.zoom + by, at),
        _ => viewport,
    }
}

#[component]
pub fn Viewer(props: &Props) -> Html {
    let position = use_reducer_eq(Position::default);
    let pointed = use_state_eq(|| None::<String>);
    let viewport = position.0;
    use_effect_with(props.highlight.clone(), {
        let position = position.dispatcher();
        let view = props.view.clone();
        move |highlight| {
            if let Some(first) = highlight.as_ref().and_then(|lit| lit.areas.iter().chain(&lit.gaps).next().cloned()) {
                position
                    .dispatch(Box::new(move |viewport| Layout::new(&view, viewport, NOMINAL_WIDTH).centred_on(&first)));
            }
        }
    });
    let framed =
        use_memo((props.view.clone(), viewport, props.highlight.clone()), |(view, viewport, highlight)| FramedView {
            view: view.0.clone(),
            viewport: *viewport,
            highlight: highlight.clone().map(|highlight| highlight.0),
        });
    let on_gesture = {
        let position = position.dispatcher();
        let pointed = pointed.setter();
        let framed = framed.clone();
        let on_event = props.on_event.clone();
        Callback::from(move |gesture: Gesture| {
            if matches!(gesture.motion, Motion::Hover | Motion::Press) {
                pointed.set(framed.describe(gesture.width, gesture.at));
            }
            if let Some(on_event) = on_event.as_ref().filter(|_| gesture.motion == Motion::Click)
                && let Some(event) = framed.event_at(gesture.width, gesture.at)
            {
                pointed.set(None);
                on_event.emit(event);
            }
            let view = framed.view.clone();
            position.dispatch(Box::new(move |viewport| moved(&view, viewport, gesture)));
        })
    };
    let control = |label: &'static str, value: f64, change: fn(&AlignmentView, Viewport, f64) -> Viewport| {
        let position = position.dispatcher();
        let view = props.view.clone();
        let on_input = move |value: f64| {
            let view = view.clone();
            position.dispatch(Box::new(move |viewport| change(&view, viewport, value)));
        };
        slider(label, [0.0, 1.0], 0.005, value, String::new(), on_input.into())
    };
    let zoom = |view: &AlignmentView, viewport, zoom| {
        let layout = Layout::new(view, viewport, NOMINAL_WIDTH);
        layout.zoomed(view, zoom, layout.middle())
    };
    let closest = Layout::new(&props.view, Viewport { zoom: 1.0, ..viewport }, NOMINAL_WIDTH).visible(1);
    html! {
        <FigureCard<FramedView> figure={props.figure} subject={Shared(framed)} wide=true {on_gesture}>
            <div class="row viewer">
                { control("Zoom", viewport.zoom, zoom) }
                { control("Columns", viewport.across, |_, viewport, across| Viewport { across, ..viewport }) }
                if closest.end - closest.start + 0.5 < props.view.alignment.rows.len() as f64 {
                    { control("Rows", viewport.down, |_, viewport, down| Viewport { down, ..viewport }) }
                }
                <p class="muted pointed">{ pointed.as_deref().unwrap_or(&props.lit) }</p>
            </div>
        </FigureCard<FramedView>>
    }
}
