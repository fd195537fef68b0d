//! What the user should know about work that went on regardless.

/// A remark about a run. A warning names the flag that cures it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    /// Worth knowing; hidden by `-q`.
    Note(String),
    /// The result may mislead.
    Warning(String),
}

impl Notice {
    /// The text of the warnings among `notices`.
    pub fn warnings(notices: Vec<Self>) -> Vec<String> {
        notices
            .into_iter()
            .filter_map(|notice| if let Self::Warning(text) = notice { Some(text) } else { None })
            .collect()
    }
}
