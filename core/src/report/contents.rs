//! What of the user's a reproducer gives away.

use super::Reproducer;
use crate::analysis::weights::learned_numbers;
use crate::ir::Module;
use crate::wording::counted;

fn weights(module: &Module) -> u64 {
    module.ops().map(learned_numbers).sum()
}

impl Reproducer {
    pub(super) fn has_weights(&self) -> bool {
        self.modules.iter().any(|module| weights(module) > 0)
    }

    /// Whole sentences on whether the model's weights, inputs and names are in it.
    pub fn disclosures(&self) -> Vec<String> {
        let holders = self.modules.iter().map(|module| (module.source().name(), weights(module))).filter(|it| it.1 > 0);
        let held: Vec<String> =
            holders.map(|(name, count)| format!("{} in {name}", counted(count as usize, "number"))).collect();
        let mut sentences = vec![match held.is_empty() {
            true => {
                "The MLIR holds none of the model's weights, apart from single numbers and short lists of integers."
                    .into()
            }
            false => format!("It holds weights of the model: {}.", held.join(", and ")),
        }];
        let has_arrays = self.arrays.iter().any(|arrays| !arrays.tensors.is_empty());
        let from = "or what the model computed from them and its weights";
        sentences.push(match (has_arrays, self.provenance.has_given_inputs) {
            (false, _) => "It holds no inputs.".into(),
            (true, true) => format!("The arrays hold the inputs that were given, {from}."),
            (true, false) => format!("No real input is in it: the arrays hold made-up ones, {from}."),
        });
        let mut arguments = self.modules.iter().flat_map(|module| module.functions()).flat_map(|it| it.arguments());
        if has_arrays && arguments.any(|value| value.ty().is_resource()) {
            sentences.push("The arrays hold the contents of variables, which may be weights.".into());
        }
        if self.modules.iter().any(|module| module.ops().any(|op| op.location().is_some())) {
            sentences.push("Its locations name the model's layers or source files.".into());
        }
        sentences
    }
}
