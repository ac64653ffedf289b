//! What the host keeps so that a fresh instance can take over. None of it is a secret that the plugin found.

use std::collections::{BTreeSet, VecDeque};

use anyhow::Result;
use wasmtime::component::ResourceAny;

use crate::runtime::Instance;
use crate::types::{ConfigLayer, Mode, Settings, ToolCall, Workplace};

/// Far more than run at once. A host that never ends its calls loses the oldest.
const MAX_CALLS: usize = 256;

pub(super) struct Briefing {
    settings: Settings,
    pub workplace: Option<Workplace>,
    pub mode: Option<Mode>,
    pub source: Option<String>,
    pub placeholders: BTreeSet<String>,
    pub calls: VecDeque<ToolCall>,
    /// Learning from these killed an instance, and would kill the next.
    pub fatal_files: BTreeSet<String>,
}

impl Briefing {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            workplace: None,
            mode: None,
            source: None,
            placeholders: BTreeSet::new(),
            calls: VecDeque::new(),
            fatal_files: BTreeSet::new(),
        }
    }

    /// The settings alone.
    pub fn renewed(self) -> Self {
        Self::new(self.settings)
    }

    pub fn replace_config(&mut self, layer: ConfigLayer) {
        self.settings.config.retain(|other| other.source != layer.source);
        self.settings.config.push(layer);
    }

    pub fn begin_call(&mut self, call: &ToolCall) {
        self.end_call(&call.id);
        if self.calls.len() == MAX_CALLS {
            self.calls.pop_front();
        }
        self.calls.push_back(call.clone());
    }

    pub fn end_call(&mut self, call_id: &str) {
        self.calls.retain(|call| call.id != call_id);
    }

    /// Opens a session on `instance`, and tells it all this.
    pub fn start(&self, mut instance: Instance) -> Result<(Instance, ResourceAny)> {
        let placeholders: String = self.placeholders.iter().map(String::as_str).collect();
        let bytes = placeholders.len() + self.calls.iter().map(|call| call.input.len()).sum::<usize>();
        let session = instance.call(bytes, |exports, store| {
            let api = exports.context_gateway_plugin_gateway().session();
            let opened = api.call_open(&mut *store, &self.settings)?;
            let Ok(session) = opened else { return Ok(opened) };
            if let Some(workplace) = &self.workplace {
                api.call_enter(&mut *store, session, workplace)?;
            }
            api.call_recall(&mut *store, session, &placeholders)?;
            if let Some(mode) = self.mode {
                api.call_set_mode(&mut *store, session, mode)??;
            }
            for call in &self.calls {
                api.call_begin_call(&mut *store, session, call)?;
            }
            api.call_name_source(store, session, self.source.as_deref())?;
            Ok(opened)
        })??;
        Ok((instance, session))
    }
}
