//! A proof reads a whole document, so edits are proven in groups, and a group that fails is halved.

/// Yields `items` if it passes as a whole, and otherwise the passing groups of each half, in order. An item that fails
/// alone is in no group. Two groups that pass may still fail together.
pub(in crate::ide) fn passing_groups<T>(
    items: &[T],
    mut passes: impl FnMut(&[T]) -> bool,
) -> impl Iterator<Item = &[T]> {
    let mut pending = vec![items];
    std::iter::from_fn(move || {
        loop {
            let group = pending.pop().filter(|group| !group.is_empty())?;
            if passes(group) {
                return Some(group);
            }
            if group.len() > 1 {
                pending.extend(group.chunks(group.len().div_ceil(2)).rev());
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_item_at_fault_is_left_out() {
        let groups: Vec<_> = passing_groups(&[1, 2, 3, 4, 5], |group| !group.contains(&3)).collect();
        assert_eq!(groups, [[1, 2], [4, 5]]);
        assert_eq!(passing_groups(&[0; 0], |_| true).count(), 0);
    }
}
