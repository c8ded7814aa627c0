//! The user's own ROMs, from `--roms`.

use std::sync::Arc;

/// Where one is missing, the built-in replacement stands in. The default has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Roms {
    pub kernal: Option<Arc<[u8; 0x2000]>>,
    pub basic: Option<Arc<[u8; 0x2000]>>,
    pub characters: Option<Arc<[u8; 0x1000]>>,
}
