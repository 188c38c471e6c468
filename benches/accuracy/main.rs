//! The accuracy figures in `docs/accuracy.md`. Run by `scripts/accuracy [PART...]`.

#[path = "../common/mod.rs"]
mod common;

#[path = "../common/score.rs"]
mod score;

#[path = "../common/events.rs"]
mod events;

mod aligners;
mod cases;
mod classifiers;
mod faults;
mod giants;
mod histories;
mod pooling;
mod real;
mod runs;
mod studies;
mod workbench;

fn main() {
    common::run_parts(&[
        ("truth", runs::truth),
        ("fresh", runs::fresh),
        ("faults", faults::own),
        ("holes", faults::holes),
        ("close", faults::close_relatives),
        ("lifelike", faults::lifelike),
        ("histories", histories::own),
        ("events", histories::lifelike),
        ("real", real::genes),
        ("seeds", runs::seeds),
        ("misfit", runs::misfit),
        ("large", runs::large),
        ("miniatures", giants::miniatures),
        ("parts", giants::parts),
        ("baseline", classifiers::baseline),
        ("fidelity", aligners::fidelity),
        ("aligners", aligners::others),
        ("trees", workbench::built_trees),
        ("paper", studies::paper),
        ("pooled", pooling::own),
        ("pooled-trimmed", pooling::trimmed),
        ("pooled-lifelike", pooling::lifelike),
        ("shares", studies::shares_cover),
    ]);
}
