//! What the user should know about work that went on regardless.

/// A remark about a run. A warning names the flag that cures it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    /// Worth knowing; hidden by `-q`.
    Note(String),
    /// The result may mislead.
    Warning(String),
}
