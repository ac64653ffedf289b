//! The placeholders in a command line, or in the input of a tool that changes no file that is known.

use std::rc::Rc;

use context_gateway_shell::Host;

use super::change::Spot;
use super::destination::Destination;
use super::mangled;
use super::plan::Plan;
use super::refusal::Refusal;
use super::uses::{self, Use};
use crate::firewall::Firewall;
use crate::spelling::{Format, Slot};

pub(super) fn uses(firewall: &Firewall, plan: &Plan) -> Result<Vec<Use>, Refusal> {
    if plan.is_shell || plan.changes.is_empty() {
        let in_files =
            |text: &str| plan.changes.iter().flat_map(|change| &change.hunks).any(|hunk| hunk.new.text.contains(text));
        let mut altered = plan.fields.iter().flat_map(|field| mangled::altered(field.text));
        if let Some(altered) = altered.find(|altered| altered.has_id && !in_files(altered.text)) {
            return Err(Refusal::Altered(altered.text.to_owned()));
        }
    }
    let urls =
        plan.fields.iter().map(|field| field.text).filter(|text| text.starts_with("http") && text.contains("://"));
    let tools_hosts: Rc<[Host]> = urls.filter_map(Host::of).collect();
    let mut uses = Vec::new();
    for spot in &plan.loose {
        let text = plan.fields[spot.field].text;
        let (before, after) = (&text[..spot.span.start], &text[spot.span.end..]);
        let mut spot: Spot = spot.clone();
        let (slot, tool) = if plan.is_shell {
            (Slot::between(Format::Shell, before, after), None)
        } else {
            spot.route.hosts = Rc::clone(&tools_hosts);
            (Slot::in_argument(before, after), Some(Destination::Tool(firewall.printable(plan.tool))))
        };
        let spelt = uses::spell_whole(firewall, &spot, &slot)?;
        uses.extend(Use::new(&spot, spelt, (before, after)).per_destination(firewall, tool));
    }
    Ok(uses)
}
