use crate::source::FileId;

/// A place in the file of the summary that holds this id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PlaceId(pub(super) usize);

/// A place may be in any file of a deployment.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: FileId,
    pub id: PlaceId,
}
