//! What the next run will be made of. A result has its own copy, so that nothing done here can touch it.

use crate::components::Shared;
use indelscope::export::PASTED;
use indelscope::formats::{Content, File};
use indelscope::model::Quantity;
use indelscope::report::Settings;
use indelscope::run::Inputs;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Alignment,
    Tree,
}

impl Role {
    pub fn name(self) -> &'static str {
        if self == Self::Alignment { "alignment" } else { "tree" }
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Form {
    pub alignment: Option<Shared<File>>,
    pub tree: Option<Shared<File>>,
    pub choices: Choices,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Choices {
    /// Those that are shown, and run.
    pub settings: Settings,
    /// Those of them that the user set by hand, which hold for other data too. The rest came with these data: from a
    /// saved run, a mend or a follow-up.
    typed: Settings,
    pub example: Option<usize>,
}

impl Choices {
    /// From the controls, which give all the settings with one changed.
    pub fn configure(&mut self, new: Settings) {
        fn follow<T: PartialEq + Clone>(typed: &mut T, old: &T, new: &T) {
            if old != new {
                *typed = new.clone();
            }
        }
        let Self { settings: old, typed, .. } = self;
        follow(&mut typed.method, &old.method, &new.method);
        follow(&mut typed.effort, &old.effort, &new.effort);
        follow(&mut typed.aligner, &old.aligner, &new.aligner);
        follow(&mut typed.seed, &old.seed, &new.seed);
        follow(&mut typed.outgroup, &old.outgroup, &new.outgroup);
        follow(&mut typed.genetic_code, &old.genetic_code, &new.genetic_code);
        for quantity in
            Quantity::ALL.into_iter().filter(|quantity| old.priors.get(quantity) != new.priors.get(quantity))
        {
            typed.priors.remove(&quantity);
            typed.priors.extend(new.priors.get_key_value(&quantity));
        }
        *old = new;
    }
}

impl Form {
    pub fn file(&self, role: Role) -> Option<&Shared<File>> {
        if role == Role::Alignment { self.alignment.as_ref() } else { self.tree.as_ref() }
    }

    pub fn inputs(&self) -> Option<Inputs> {
        Some(Inputs { alignment: self.alignment.as_deref()?.clone(), tree: self.tree.as_deref().cloned() })
    }

    pub fn holds(&self, inputs: &Inputs) -> bool {
        self.alignment.as_deref() == Some(&inputs.alignment) && self.tree.as_deref() == inputs.tree.as_ref()
    }

    /// Whether a text that was pasted or mended here, and so may exist nowhere else, is gone from the `later` form.
    pub fn loses_text_to(&self, later: &Self) -> bool {
        let is_made_here = |file: &Shared<File>| {
            file.name.starts_with(PASTED)
                || self.choices.settings.edits.iter().any(|edit| edit.contains(&format!("giving {}", file.name)))
        };
        let is_lost = |role: Role| self.file(role).is_some_and(is_made_here) && self.file(role) != later.file(role);
        is_lost(Role::Alignment) || is_lost(Role::Tree)
    }

    /// As a run had them.
    pub fn adopt(&mut self, inputs: &Inputs, settings: &Settings) {
        self.choices.example.take_if(|_| self.alignment.as_deref() != Some(&inputs.alignment));
        self.alignment = Some(Shared::new(inputs.alignment.clone()));
        self.tree = inputs.tree.clone().map(Shared::new);
        self.choices.settings = settings.clone();
    }

    /// The same file again changes nothing. Another takes with it the settings that came with the old one.
    pub fn set(&mut self, role: Role, file: Option<File>) {
        if self.file(role).map(|own| &**own) == file.as_ref() {
            return;
        }
        let Choices { settings, typed, example } = &mut self.choices;
        *example = None;
        match role {
            Role::Alignment => {
                // What was done to a tree that stays still holds.
                let of_tree = |edit: &&String| self.tree.as_ref().is_some_and(|tree| edit.contains(&tree.name));
                *settings =
                    Settings { edits: settings.edits.iter().filter(of_tree).cloned().collect(), ..typed.clone() };
                self.alignment = file.map(Shared::new);
            }
            Role::Tree => {
                settings.edits.retain(|edit| self.tree.as_ref().is_none_or(|tree| !edit.contains(&tree.name)));
                settings.build_tree = false;
                settings.pairs.clear();
                self.tree = file.map(Shared::new);
            }
        }
    }

    /// The data stay the user's, and so do their settings. `edit` says what was done, and names the new file.
    pub fn mend(&mut self, role: Role, file: File, edit: String) {
        *(if role == Role::Alignment { &mut self.alignment } else { &mut self.tree }) = Some(Shared::new(file));
        self.choices.example = None;
        let settings = &mut self.choices.settings;
        settings.build_tree &= role == Role::Alignment;
        if !settings.edits.contains(&edit) {
            settings.edits.push(edit);
        }
    }

    /// Content decides each file's role. One whose content does not takes the role of the place where it was `put`.
    pub fn load(&mut self, files: Vec<File>, put: Option<Role>) -> Result<(), String> {
        let role = |file: &File| match file.content() {
            Content::Tree => Some(Role::Tree),
            Content::Alignment => Some(Role::Alignment),
            Content::AlignmentAndTree | Content::Report | Content::Other => None,
        };
        let roles = match files.iter().map(role).collect::<Vec<_>>()[..] {
            [one] => vec![one.or(put).unwrap_or(Role::Alignment)],
            // Beside an alignment, a file that cannot be recognised is taken for the tree, and gets a tree's error.
            [Some(Role::Tree), Some(Role::Alignment) | None] | [None, Some(Role::Alignment)] => {
                vec![Role::Tree, Role::Alignment]
            }
            [None, None] if files[0].content() == Content::Other => vec![Role::Tree, Role::Alignment],
            [Some(Role::Alignment) | None, Some(Role::Tree) | None] => vec![Role::Alignment, Role::Tree],
            _ => {
                let names = indelscope::wording::list(files.into_iter().map(|file| file.name));
                return Err(format!(
                    "{names} are not one alignment and one tree. Bring one of each, or use the Study tab."
                ));
            }
        };
        // Half of an example is of no use with the user's own file.
        if self.choices.example.is_some() {
            self.set(Role::Alignment, None);
            self.set(Role::Tree, None);
        }
        roles.into_iter().zip(files).for_each(|(role, file)| self.set(role, Some(file)));
        Ok(())
    }
}
