//! Says what the name under a cursor refers to.

use super::pods::{self, Field};
use crate::analysis::Referent;
use crate::model::{Item, Lookup, Node};
use crate::project::Name;

/// Returns the map that holds the value at `offset`, and what that value refers to.
pub fn at(item: &Item, offset: usize) -> Option<(&Node, Referent<'_>)> {
    let object = item.as_object().filter(|object| object.extent.touches(offset))?;
    let is_here =
        |field: &Field| field.entry.value.as_str().is_some() && field.entry.value.span.touches(offset);
    for reference in pods::references(object) {
        let kind = reference.kind;
        if is_here(&reference.name) {
            return Some((reference.name.map, Referent::Object { kind }));
        }
        if let Some(key) = reference.keys.into_iter().find(is_here) {
            return Some((
                key.map,
                Referent::Key { kind, of: Name::of(Lookup::Found(reference.name.entry)) },
            ));
        }
    }
    if let Some(probe) = pods::probes(object).into_iter().find(|probe| is_here(&probe.port)) {
        return Some((probe.port.map, Referent::OwnPort(pods::port_names(probe.container).0)));
    }
    let port = pods::target_ports(object).find(is_here).filter(|_| object.kind_name() == "Service")?;
    Some((port.map, Referent::SelectedPort(object.body.lookup(&["spec", "selector"]).node()?.entries())))
}
