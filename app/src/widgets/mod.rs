//! Parts of the page that know nothing of Blockwise's state.

mod binding;
mod choice;
mod copy_button;
mod delete_button;
mod dialog;
mod download;
mod editor;
mod file_button;
mod icon;
mod menu;
mod number_field;
mod pan_zoom;
mod qr_code;
mod scroll;
mod size;
mod splitter;
mod tabs;
mod virtual_list;

pub use binding::Binding;
pub use choice::{Choice, Select};
pub use copy_button::CopyButton;
pub use delete_button::DeleteButton;
pub use dialog::Modal;
pub use download::{download_blob, download_png, download_svg, download_text};
pub use editor::{Editor, Marks, Query};
pub use file_button::{FileButton, FileInput};
pub use icon::{Glyph, Icon, IconButton};
pub use menu::Menu;
pub use number_field::{NumberField, OptionalNumber};
pub use pan_zoom::{Camera, PanZoom};
pub use qr_code::qr_code;
pub use scroll::scroll_to_end;
pub use size::{observe_size, zoom_of};
pub use splitter::{Edge, Splitter};
pub use tabs::{Tab, TabList, TabPanel, TabRow};
pub use virtual_list::{EvenList, VirtualList};
