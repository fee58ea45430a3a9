//! Custom calls, whose configuration is a dictionary of MLIR's, or any text.

use super::fields;
use super::scanner::{Scanned, Scanner};
use super::statement::{self, Translation};
use crate::import::spelling::quoted;
use crate::syntax;

const TYPED_FFI: usize = 4;
const API_VERSIONS: &str = "API_VERSION_UNSPECIFIED API_VERSION_ORIGINAL API_VERSION_STATUS_RETURNING \
    API_VERSION_STATUS_RETURNING_UNIFIED API_VERSION_TYPED_FFI";

/// The text, if it is one dictionary of attributes and no more, so that it can be printed as it is.
fn dictionary(mut value: Scanner) -> Option<String> {
    let text = value.string().map_or_else(|_| Some(value.rest().to_owned()), |bytes| String::from_utf8(bytes).ok())?;
    let mut whole = Scanner::new(&text, 0);
    let is_one = text.starts_with('{') && whole.balanced().is_ok() && whole.at == text.len();
    let is_read =
        || syntax::parse_text(&format!("\"a.b\"() {text} : () -> ()")).is_ok_and(|it| it.diagnostics().is_empty());
    (is_one && !text.contains(char::is_control) && !text.contains("dense_resource") && is_read()).then_some(text)
}

impl Translation<'_, '_, '_> {
    pub(super) fn custom_call(&mut self) -> Scanned<()> {
        let target = self.required("custom_call_target", Scanner::string)?;
        self.set("call_target_name", quoted(&target));
        if self.optional("custom_call_has_side_effect", fields::boolean)? == Some(true) {
            self.set("has_side_effect", true);
        }
        let version = self.optional("api_version", |scanner| fields::one_of(scanner, API_VERSIONS))?;
        let version = version.and_then(|word| API_VERSIONS.split(' ').position(|known| known == word));
        if let Some(version) = version {
            self.set("api_version", format!("{version} : i32"));
        }
        if let Some(config) = self.take("backend_config") {
            match dictionary(config) {
                Some(entries) if target.starts_with(b"mhlo.") => self.set("mhlo.attributes", entries),
                Some(entries) if version == Some(TYPED_FFI) => self.set("backend_config", entries),
                Some(entries) => self.set("mhlo.backend_config", entries),
                None if version == Some(TYPED_FFI) => self.set("xla.backend_config", statement::text(config)),
                None => self.set("backend_config", statement::text(config)),
            }
        }
        if target.starts_with(b"mhlo.uniform_") {
            self.doubt = Some("HLO's shapes do not say how this op's tensors are quantized".into());
        }
        let callees = self.callees("called_computations").chain(self.callees("to_apply"));
        let symbols: Vec<String> = callees.map(|callee| self.printer.function_symbol(callee)).collect();
        if !symbols.is_empty() {
            self.set("called_computations", format!("[{}]", symbols.join(", ")));
        }
        self.keep_the_rest();
        Ok(())
    }
}
