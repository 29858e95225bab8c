//! One file a tool.

use crate::Files;

reins_tool::tools! { Files:
    list::List,
    read::Read,
    search::Search,
    write::Write,
    edit::Edit,
    edit_sheet::EditSheet,
    move_files::Move,
    copy::Copy,
    trash::Trash,
}
