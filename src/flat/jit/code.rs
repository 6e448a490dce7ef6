//! Runs Cranelift, and owns the machine code with everything that it points to.

#![allow(unsafe_code)]

use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::emit::{self, Emitted};
use super::runner::CellFunction;
use crate::flat::FlatGame;

pub(crate) struct Code {
    pub program: Program,
    _memory: Memory,
}

/// The part of the code that threads share. Only a [`Code`] holds one, so a borrow of it keeps the function alive.
pub(crate) struct Program {
    pub function: CellFunction,
    pub coordinates: usize,
    pub emitted: Emitted,
}

struct Memory(Option<JITModule>);

impl Drop for Memory {
    fn drop(&mut self) {
        if let Some(module) = self.0.take() {
            // SAFETY: the function is called only through a borrow of the `Code` that is being dropped.
            unsafe { module.free_memory() };
        }
    }
}

impl Code {
    pub(crate) fn new(game: &FlatGame) -> Result<Self, String> {
        let builder = JITBuilder::with_isa(native_target()?, default_libcall_names());
        let mut memory = Memory(None);
        let module = memory.0.insert(JITModule::new(builder));
        let mut context = module.make_context();
        let emitted = emit::cell_function(game, &mut context.func, module.target_config())?;
        let id = module.declare_anonymous_function(&context.func.signature).map_err(|error| error.to_string())?;
        module.define_function(id, &mut context).map_err(|error| format!("code generation failed: {error}"))?;
        module.finalize_definitions().map_err(|error| format!("the system forbids executable memory: {error}"))?;
        // SAFETY: the function was emitted with this signature, in the platform's C calling convention.
        let function = unsafe { std::mem::transmute::<*const u8, CellFunction>(module.get_finalized_function(id)) };
        Ok(Self { program: Program { function, coordinates: game.coordinates, emitted }, _memory: memory })
    }
}

fn native_target() -> Result<OwnedTargetIsa, String> {
    if usize::BITS != 64 {
        return Err("machine code needs a 64-bit processor".into());
    }
    let mut flags = settings::builder();
    for (name, value) in [
        ("opt_level", "speed"),
        ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
        ("unwind_info", "false"),
    ] {
        flags.set(name, value).map_err(|error| error.to_string())?;
    }
    cranelift_native::builder()?.finish(settings::Flags::new(flags)).map_err(|error| error.to_string())
}
